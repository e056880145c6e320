"
I collect what one request's code does beside giving its result: what it writes to the Transcript, and the errors that end the processes that it forks.

Once the request is answered I am closed, and a process that still runs is Pharo's own affair again.
"
Class {
	#name : 'PharoRelayOutput',
	#superclass : 'Object',
	#instVars : [
		'session',
		'text',
		'forked',
		'errors'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'guarding' }
PharoRelayOutput class >> guard: work for: request [
	"Answer what the guard does, with the output added."

	^ self new guard: work for: request
]

{ #category : 'private' }
PharoRelayOutput >> contents [

	| contents |
	contents := Dictionary new.
	text contents ifNotEmpty: [ :written |
		contents at: 'transcript' put: (written size > self textLimit
				 ifTrue: [ (written first: self textLimit) , String cr , '[The rest is cut.]' ]
				 ifFalse: [ written ]) withUnixLineEndings ].
	errors ifNotEmpty: [ contents at: 'forkedErrors' put: errors asArray ].
	^ PharoRelayScripts encodable: contents
]

{ #category : 'guarding' }
PharoRelayOutput >> guard: work for: request [

	| answer |
	[
	PharoRelayTranscript installDuring: [
		answer := PharoRelayScripts guard: [ PharoRelayCurrentOutput value: self during: work ] for: request.
		self waitForForked ] ] ensure: [
		session := nil.
		forked removeAll ].
	self contents ifNotEmpty: [ :contents | answer at: 'output' put: contents ].
	^ answer
]

{ #category : 'initialization' }
PharoRelayOutput >> initialize [

	super initialize.
	session := Smalltalk session.
	text := String new writeStream.
	forked := OrderedCollection new.
	errors := OrderedCollection new
]

{ #category : 'testing' }
PharoRelayOutput >> isOpen [
	"If the code saves the image, the next launch starts up inside it."

	^ session == Smalltalk session
]

{ #category : 'collecting' }
PharoRelayOutput >> record: string [

	(self isOpen and: [ text position <= self textLimit ]) ifTrue: [ text nextPutAll: (string truncateTo: self textLimit + 1) ]
]

{ #category : 'private' }
PharoRelayOutput >> textLimit [

	^ 10000
]

{ #category : 'private' }
PharoRelayOutput >> waitForForked [
	"A process that was forked last has not even begun. One that serves for ever must not hold the answer back."

	| deadline |
	deadline := DateAndTime now + 250 milliSeconds.
	[ self isOpen and: [ DateAndTime now < deadline and: [ forked anySatisfy: [ :each | each isTerminated not and: [ each isSuspended not ] ] ] ] ]
		whileTrue: [ (Delay forMilliseconds: 10) wait ]
]

{ #category : 'collecting' }
PharoRelayOutput >> watch: process [
	"SUnit watches the processes that a test forks. A process that is built on a stack of its own belongs to a debugger."

	| context |
	context := process suspendedContext.
	(self isOpen and: [ CurrentExecutionEnvironment value isTest not and: [ context sender isNil and: [ context receiver isClosure ] ] ])
		ifFalse: [ ^ self ].
	forked add: process.
	process on: UnhandledException do: [ :fault |
		self isOpen ifFalse: [ fault pass ].
		errors size < 5 ifTrue: [
			errors add: ((PharoRelayScripts reportOn: fault)
					 at: 'message' put: ((PharoRelayScripts messageOf: fault) withUnixLineEndings truncateTo: 2000);
					 yourself) ] ]
]
