"
I tell the runner which packages changed, and who changed them. It finds what changed by exporting.

I number the changes and keep the last for each package and author, so I stay small and no reader can fall behind.
"
Class {
	#name : 'PharoRelayFeed',
	#superclass : 'Object',
	#instVars : [
		'mutex',
		'latest',
		'changes',
		'claimed',
		'asked'
	],
	#classInstVars : [
		'current'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'accessing' }
PharoRelayFeed class >> current [

	^ current ifNil: [ current := self new ]
]

{ #category : 'initialization' }
PharoRelayFeed class >> reset [

	current ifNotNil: [ current stop ].
	current := nil
]

{ #category : 'recording' }
PharoRelayFeed >> ask: mention [

	mutex critical: [
		latest := latest + 1.
		asked := { 'mention' -> mention. 'number' -> latest } asDictionary ]
]

{ #category : 'private' }
PharoRelayFeed >> authorOf: packageName [

	PharoRelayAuthor value ifNotNil: [ :author | ^ author ].
	ZnCurrentServer value ifNil: [ ^ 'human' ].
	^ (claimed includes: packageName) ifTrue: [ 'relay' ] ifFalse: [ 'client' ]
]

{ #category : 'recording' }
PharoRelayFeed >> claim: packageNames [
	"The runner is about to import these through the interop server's own route."

	claimed := packageNames.
	^ nil
]

{ #category : 'initialization' }
PharoRelayFeed >> initialize [

	super initialize.
	mutex := Mutex new.
	latest := 0.
	changes := Dictionary new.
	claimed := #(  )
]

{ #category : 'reading' }
PharoRelayFeed >> newsSince: number waiting: milliseconds [
	"Sleeping in steps serves any number of readers, and leaves a change nobody to wake."

	| left |
	left := milliseconds.
	[ latest = number and: [ left > 0 ] ] whileTrue: [
		(Delay forMilliseconds: 100) wait.
		left := left - 100 ].
	^ mutex critical: [
		  {
			  'latest' -> latest.
			  'changes' -> (changes values select: [ :each | (each at: 'number') > number ]).
			  'asked' -> (asked ifNotNil: [ (asked at: 'number') > number ifTrue: [ asked ] ]) } asDictionary ]
]

{ #category : 'private' }
PharoRelayFeed >> note: packageName [

	| author |
	author := self authorOf: packageName.
	mutex critical: [
		latest := latest + 1.
		changes
			at: author , ' ' , packageName
			put: { 'package' -> packageName. 'by' -> author. 'number' -> latest } asDictionary ]
]

{ #category : 'recording' }
PharoRelayFeed >> noteCode: announcement [
	"This runs inside somebody's edit, which no fault of ours may break."

	[ announcement packagesAffected do: [ :each | each ifNotNil: [ self note: each name asString ] ] ]
		on: Error
		do: [ :error | error return ]
]

{ #category : 'recording' }
PharoRelayFeed >> notePackage: announcement [

	[
	self note: announcement package name asString.
	(announcement isKindOf: PackageRenamed) ifTrue: [ self note: announcement oldName asString ] ]
		on: Error
		do: [ :error | error return ]
]

{ #category : 'subscribing' }
PharoRelayFeed >> start [
	"Answer the number to read on from."

	| announcer |
	self stop.
	claimed := #(  ).
	announcer := Smalltalk globals codeChangeAnnouncer.
	{ MethodAnnouncement. ClassAnnouncement } do: [ :kind | announcer when: kind send: #noteCode: to: self ].
	{ PackageAnnouncement. PackageTagAnnouncement } do: [ :kind | announcer when: kind send: #notePackage: to: self ].
	^ latest
]

{ #category : 'subscribing' }
PharoRelayFeed >> stop [

	Smalltalk globals codeChangeAnnouncer unsubscribe: self
]
