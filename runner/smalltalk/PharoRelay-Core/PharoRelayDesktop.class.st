"
I know the debugger windows that are open in this image, and hand the process of one to a topic. Until a topic takes it, the process stays the user's.

All that I need of a window is `session` and `close`.
"
Class {
	#name : 'PharoRelayDesktop',
	#superclass : 'Object',
	#instVars : [
		'mutex',
		'ids',
		'feed',
		'debugger'
	],
	#classInstVars : [
		'current'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'accessing' }
PharoRelayDesktop class >> current [

	^ current ifNil: [ current := self new ]
]

{ #category : 'evaluating' }
PharoRelayDesktop class >> value: request [

	^ PharoRelayScripts guard: [ self current handOver: (request at: 'window') to: (request at: 'topic') ] for: request
]

{ #category : 'windows' }
PharoRelayDesktop >> askAbout: window [

	self feed ask: '@debugger:' , (self idOf: window)
]

{ #category : 'private' }
PharoRelayDesktop >> debugger [

	^ debugger ifNil: [ PharoRelayDebugger current ]
]

{ #category : 'private' }
PharoRelayDesktop >> feed [

	^ feed ifNil: [ PharoRelayFeed current ]
]

{ #category : 'initialization' }
PharoRelayDesktop >> feed: aFeed debugger: aDebugger [
	"Tests run in the user's image too, and must leave its own two alone."

	feed := aFeed.
	debugger := aDebugger
]

{ #category : 'private' }
PharoRelayDesktop >> forkedBlockAmong: contexts [
	"Its sender would terminate the process. Handlers may have been inserted under that."

	^ contexts detect: [ :each | each sender isNotNil and: [ each sender selector == #newProcess ] ] ifNone: [ contexts first ]
]

{ #category : 'handing over' }
PharoRelayDesktop >> handOver: id to: topicId [
	"Answer the id of the topic's new debugger, or nil if the window has no suspended process any more."

	| window session stepper reason |
	mutex critical: [
		window := ids keys detect: [ :each | (ids at: each) = id ] ifNone: [ ^ nil ].
		session := window session.
		(self holdsProcess: session) ifFalse: [ ^ nil ].
		ids removeKey: window ].
	reason := self reasonOf: session.
	stepper := self stepperFor: session.
	"Closing the window terminates its process, so it is given a spare one."
	session process: [  ] newProcess context: session interruptedContext.
	UIManager default defer: [ window close ].
	^ self debugger adopt: stepper reason: reason topic: topicId
]

{ #category : 'private' }
PharoRelayDesktop >> holdsProcess: session [

	| process |
	process := session ifNotNil: [ session interruptedProcess ].
	^ process isNotNil and: [
		  process isTerminating not and: [ process isSuspended and: [ process suspendedContext hasContext: session interruptedContext ] ] ]
]

{ #category : 'private' }
PharoRelayDesktop >> idOf: window [

	^ mutex critical: [ ids at: window ifAbsentPut: [ UUID new asString first: 8 ] ]
]

{ #category : 'initialization' }
PharoRelayDesktop >> initialize [

	super initialize.
	mutex := Mutex new.
	ids := WeakIdentityKeyDictionary new
]

{ #category : 'private' }
PharoRelayDesktop >> isAtError: session [
	"Otherwise the user has stepped on, or opened the debugger by hand."

	^ session exception isNotNil and: [
		  session exception class ~~ OupsNullException and: [ session interruptedContext ~~ session interruptedProcess suspendedContext ] ]
]

{ #category : 'windows' }
PharoRelayDesktop >> noteOpened: window [

	(mutex critical: [ ids includesKey: window ]) ifTrue: [ ^ self ].
	self feed noteDebugger: (self idOf: window) reason: (PharoRelayScripts encodable: (self titleOf: window session))
]

{ #category : 'private' }
PharoRelayDesktop >> outermostOf: process [
	"The outermost context to debug. A process that drew the screen has been replaced by now, so it must end with the user's code and never draw again."

	| contexts loop outermost |
	contexts := process suspendedContext stack reversed.
	loop := contexts detect: [ :each | each selector == #doOneCycleWhile: ] ifNone: [ ^ self forkedBlockAmong: contexts ].
	outermost := contexts
		             detect: [ :each | each method isDoIt or: [ each selector == #runCase ] ]
		             ifNone: [ contexts after: loop ifAbsent: [ loop ] ].
	outermost insertSender: [ Processor terminateActive ] asContext.
	^ outermost
]

{ #category : 'private' }
PharoRelayDesktop >> reasonOf: session [

	^ (self isAtError: session) ifTrue: [ self titleOf: session ] ifFalse: [ 'Stopped in Pharo''s debugger, which opened for: ' , (self titleOf: session) ]
]

{ #category : 'private' }
PharoRelayDesktop >> stepperFor: session [

	| process stepper |
	process := session interruptedProcess.
	stepper := PharoRelayStepper on: process above: (self outermostOf: process).
	^ (self isAtError: session) ifTrue: [ stepper stopAt: session exception ] ifFalse: [ stepper stopIn: session interruptedContext ]
]

{ #category : 'private' }
PharoRelayDesktop >> titleOf: session [

	^ session name asString contractTo: 500
]
