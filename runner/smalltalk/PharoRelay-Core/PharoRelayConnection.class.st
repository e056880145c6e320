"
I carry calls from this image to the runner.

	PharoRelayConnection current call: 'ping' with: Dictionary new

The runner opens no port, so it polls me for calls and posts their answers, by sending my class `value:`. One runner is attached at a time, under a token. When it leaves or falls silent, or the image is launched anew, every open call fails with PharoRelayNoRunner. No call is ever sent twice.
"
Class {
	#name : 'PharoRelayConnection',
	#superclass : 'Object',
	#instVars : [
		'mutex',
		'session',
		'runner',
		'token',
		'silentSeconds',
		'calls',
		'unsent',
		'withdrawn',
		'news'
	],
	#classInstVars : [
		'current'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'accessing' }
PharoRelayConnection class >> current [

	(current isNil or: [ current isStale ]) ifTrue: [ current := self new ].
	^ current
]

{ #category : 'accessing' }
PharoRelayConnection class >> patience [
	"The seconds without a poll after which a runner counts as gone."

	^ 12
]

{ #category : 'evaluating' }
PharoRelayConnection class >> value: request [

	^ self current perform: ((request at: 'op') , ':') asSymbol with: request
]

{ #category : 'operations' }
PharoRelayConnection >> attach: request [

	mutex critical: [
		(self isFreeFor: request) ifFalse: [ ^ false ].
		self drop: token because: 'The connection to the runner was lost.'.
		runner := request at: 'runner'.
		token := request at: 'token'.
		silentSeconds := 0 ].
	[ self watch: (request at: 'token') ] forkAt: Processor userInterruptPriority named: 'pharo-relay connection'.
	^ true
]

{ #category : 'calling' }
PharoRelayConnection >> call: name with: aDictionary [
	"Block the active process until the runner answers. Terminating the process cancels the call."

	^ (PharoRelayCall on: self name: name params: aDictionary) value
]

{ #category : 'operations' }
PharoRelayConnection >> deliver: request [
	"The caller's process parses each message, so a long one holds up nobody else."

	mutex critical: [
		(request at: 'messages') do: [ :message |
			calls at: (message at: 'id') ifPresent: [ :call |
				(message at: 'isLast') ifTrue: [ calls removeKey: call id ].
				call receive: (message at: 'json') ] ] ].
	^ nil
]

{ #category : 'operations' }
PharoRelayConnection >> describeClient: request [

	^ {
		  'isFree' -> (self isFreeFor: request).
		  'hasSpec' -> (Smalltalk globals includesKey: #SpPresenter) } asDictionary
]

{ #category : 'operations' }
PharoRelayConnection >> detach: request [

	self drop: (request at: 'token') because: 'The runner has stopped.'.
	^ nil
]

{ #category : 'private' }
PharoRelayConnection >> drop: aToken because: cause [

	mutex critical: [
		(token isNil or: [ token ~= aToken ]) ifTrue: [ ^ self ].
		token := nil.
		calls do: [ :each |
			each fail: (PharoRelayNoRunner new messageText: cause , ' What was asked may have been done, so look before you ask again.') ].
		calls removeAll.
		unsent removeAll.
		withdrawn removeAll.
		"The old poll ends, and cannot take a signal that is meant for the next."
		news signal.
		news := Semaphore new ]
]

{ #category : 'initialization' }
PharoRelayConnection >> initialize [

	super initialize.
	mutex := Mutex new.
	session := Smalltalk session.
	calls := Dictionary new.
	unsent := OrderedCollection new.
	withdrawn := OrderedCollection new.
	news := Semaphore new
]

{ #category : 'private' }
PharoRelayConnection >> isAttached: request [

	^ self isConnected and: [ token = (request at: 'token') ]
]

{ #category : 'testing' }
PharoRelayConnection >> isConnected [

	^ token isNotNil and: [ self isStale not ]
]

{ #category : 'private' }
PharoRelayConnection >> isFreeFor: request [
	"A runner that has restarted need not wait for its old self to fall silent."

	^ token isNil or: [ runner = (request at: 'runner') ]
]

{ #category : 'testing' }
PharoRelayConnection >> isStale [

	^ session ~~ Smalltalk session
]

{ #category : 'private' }
PharoRelayConnection >> submit: aCall [

	mutex critical: [
		self isConnected ifFalse: [
			^ aCall fail: (PharoRelayNoRunner new messageText: 'No runner is connected to this image. Start one with `pharo-relay up`.') ].
		aCall isActive ifFalse: [ ^ self ].
		calls at: aCall id put: aCall.
		unsent add: aCall.
		news signal ]
]

{ #category : 'calling' }
PharoRelayConnection >> subscribe: name with: aDictionary do: eventBlock ifEnded: endBlock [
	"Answer a PharoRelayCall at once. The blocks run in a process of its own. endBlock gets nil or a PharoRelayError, and does not run after `cancel`."

	^ (PharoRelayCall on: self name: name params: aDictionary) forkEventsDo: eventBlock ifEnded: endBlock
]

{ #category : 'operations' }
PharoRelayConnection >> takeCalls: request [
	"Answer nil to a runner that is not attached."

	| answer |
	(self isAttached: request) ifFalse: [ ^ nil ].
	silentSeconds := 0.
	news waitTimeoutMilliseconds: (request at: 'waitMs').
	mutex critical: [
		(self isAttached: request) ifFalse: [ ^ nil ].
		answer := {
			          'calls' -> (unsent asArray collect: [ :each | each request ]).
			          'withdrawn' -> withdrawn asArray } asDictionary.
		unsent removeAll.
		withdrawn removeAll.
		news consumeAllSignals ].
	^ answer
]

{ #category : 'private' }
PharoRelayConnection >> watch: aToken [
	"Counting seconds, and not reading the clock, lets calls outlast a computer's sleep. In a saved image this process wakes at the next launch."

	[ (Delay forSeconds: 1) wait. token = aToken ] whileTrue: [
		silentSeconds := silentSeconds + 1.
		self isStale ifTrue: [ self drop: aToken because: 'The image was saved and launched again before the runner answered.' ].
		silentSeconds > self class patience ifTrue: [ self drop: aToken because: 'The runner stopped answering.' ] ]
]

{ #category : 'private' }
PharoRelayConnection >> withdraw: aCall [

	mutex critical: [
		calls removeKey: aCall id ifAbsent: [ ^ self ].
		unsent remove: aCall ifAbsent: [
			withdrawn add: aCall id.
			news signal ] ]
]
