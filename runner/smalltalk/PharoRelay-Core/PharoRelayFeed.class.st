"
I tell the runner which packages changed, and who changed them. It finds what changed by exporting.

I number the changes and keep the last for each package and kind of author, so no reader can fall behind. I also keep the last author of each definition. That is saved with the image, so it always describes the code that is there.
"
Class {
	#name : 'PharoRelayFeed',
	#superclass : 'Object',
	#instVars : [
		'mutex',
		'latest',
		'changes',
		'claimed',
		'asked',
		'authors',
		'opened'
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

{ #category : 'reading' }
PharoRelayFeed >> authorsSince: number [

	| keys |
	keys := Dictionary new.
	^ mutex critical: [
		  latest = number ifFalse: [
			  authors keysAndValuesDo: [ :key :change |
				  change key > number ifTrue: [ (keys at: change value ifAbsentPut: [ OrderedCollection new ]) add: key ] ] ].
		  { 'latest' -> latest. 'keys' -> keys } asDictionary ]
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
	authors := Dictionary new.
	claimed := #(  )
]

{ #category : 'private' }
PharoRelayFeed >> keysChangedBy: announcement [
	"Methods get no announcement of their own when their class is removed or renamed."

	| class name |
	class := announcement classAffected.
	name := class instanceSide originalName asString.
	(announcement isKindOf: MethodAnnouncement) ifTrue: [
		^ { name , (class isClassSide ifTrue: [ ' class>>' ] ifFalse: [ '>>' ]) , announcement selector } ].
	(announcement isKindOf: ClassRemoved) ifTrue: [ ^ self keysOf: class named: name ].
	(announcement isKindOf: ClassRenamed) ifTrue: [
		^ (self keysOf: class named: name) , (self keysOf: class named: announcement oldName asString) ].
	^ { name }
]

{ #category : 'private' }
PharoRelayFeed >> keysOf: aClass named: name [

	^ { name } , (aClass instanceSide selectors asArray collect: [ :each | name , '>>' , each ])
	  , (aClass classSide selectors asArray collect: [ :each | name , ' class>>' , each ])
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
			  'asked' -> (asked ifNotNil: [ (asked at: 'number') > number ifTrue: [ asked ] ]).
			  'opened' -> (opened ifNotNil: [ (opened at: 'number') > number ifTrue: [ opened ] ]) } asDictionary ]
]

{ #category : 'private' }
PharoRelayFeed >> note: packageName keys: keys [

	| author kind |
	author := self authorOf: packageName.
	kind := (#( 'human' 'client' ) includes: author) ifTrue: [ author ] ifFalse: [ 'relay' ].
	mutex critical: [
		latest := latest + 1.
		keys do: [ :key | authors at: key put: latest -> author ].
		changes
			at: kind , ' ' , packageName
			put: { 'package' -> packageName. 'by' -> kind. 'number' -> latest } asDictionary ]
]

{ #category : 'recording' }
PharoRelayFeed >> noteCode: announcement [
	"This runs inside somebody's edit, which no fault of ours may break."

	[
	| keys |
	keys := self keysChangedBy: announcement.
	announcement packagesAffected do: [ :each | each ifNotNil: [ self note: each name asString keys: keys ] ] ]
		on: Error
		do: [ :error | error return ]
]

{ #category : 'recording' }
PharoRelayFeed >> noteDebugger: windowId reason: aString [

	mutex critical: [
		latest := latest + 1.
		opened := { 'window' -> windowId. 'reason' -> aString. 'number' -> latest } asDictionary ]
]

{ #category : 'recording' }
PharoRelayFeed >> notePackage: announcement [

	[
	(announcement isKindOf: PackageRenamed)
		ifTrue: [
			| keys |
			keys := announcement package definedClasses asArray collect: [ :each | each name asString ].
			self note: announcement oldName asString keys: keys.
			self note: announcement newName asString keys: keys ]
		ifFalse: [ self note: announcement package name asString keys: #(  ) ] ]
		on: Error
		do: [ :error | error return ]
]

{ #category : 'subscribing' }
PharoRelayFeed >> start [
	"Answer the number to read on from."

	| announcer |
	self stop.
	claimed := #(  ).
	"An image may have been saved with a feed from before this variable."
	authors ifNil: [ authors := Dictionary new ].
	announcer := Smalltalk globals codeChangeAnnouncer.
	{ MethodAnnouncement. ClassAnnouncement } do: [ :kind | announcer when: kind send: #noteCode: to: self ].
	{ PackageAnnouncement. PackageTagAnnouncement } do: [ :kind | announcer when: kind send: #notePackage: to: self ].
	^ latest
]

{ #category : 'subscribing' }
PharoRelayFeed >> stop [

	Smalltalk globals codeChangeAnnouncer unsubscribe: self
]
