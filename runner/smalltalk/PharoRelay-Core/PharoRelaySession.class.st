"
I am one debugger: a stepper, what it is about, and how it ended.

Each request for a change names the version that its sender saw, and only one is served at a time. A test counts as passed only if nothing that failed was skipped.
"
Class {
	#name : 'PharoRelaySession',
	#superclass : 'Object',
	#instVars : [
		'id',
		'topic',
		'origin',
		'subject',
		'stepper',
		'tests',
		'environment',
		'state',
		'text',
		'isFailed',
		'version',
		'expiresAt',
		'timer',
		'skipped',
		'wasTouched',
		'ranOldCode'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'accessing' }
PharoRelaySession class >> lifetime [
	"How long a debugger stays open without being used."

	^ 30 minutes
]

{ #category : 'instance creation' }
PharoRelaySession class >> origin: aSymbol subject: aString topic: topicId [

	^ self new setOrigin: aSymbol subject: aString topic: topicId
]

{ #category : 'accessing' }
PharoRelaySession class >> skipText [

	^ 'The test was skipped.'
]

{ #category : 'steering' }
PharoRelaySession >> beBusy [

	state := #running.
	self stopTimer
]

{ #category : 'steering' }
PharoRelaySession >> beIdle [

	state = #running ifFalse: [ ^ self ].
	self keepAlive.
	state := #suspended
]

{ #category : 'ending' }
PharoRelaySession >> close: finalState because: reason [

	self close: finalState because: reason failed: true
]

{ #category : 'ending' }
PharoRelaySession >> close: finalState because: reason failed: aBoolean [

	| ending |
	ending := stepper.
	(self endAs: finalState because: reason failed: aBoolean) ifFalse: [ ^ self ].
	ending terminate ifNotNil: [ :problem |
		text := text , ' ' , (problem contractTo: 500).
		isFailed := true ]
]

{ #category : 'private' }
PharoRelaySession >> compile: source in: aClass [

	PharoRelayScripts compileMethod:
		{ 'className' -> aClass instanceSide name. 'classSide' -> aClass isClassSide. 'source' -> source } asDictionary
]

{ #category : 'testing' }
PharoRelaySession >> debugs: aTestCase [

	^ tests isNotNil and: [ tests first class == aTestCase class and: [ tests first selector = aTestCase selector ] ]
]

{ #category : 'ending' }
PharoRelaySession >> endAs: finalState because: reason failed: aBoolean [
	"Answer false if I had ended already."

	self isOpen ifFalse: [ ^ false ].
	state := finalState.
	text := reason.
	isFailed := aBoolean.
	version := version + 1.
	self stopTimer.
	stepper := tests := environment := expiresAt := nil.
	^ true
]

{ #category : 'steering' }
PharoRelaySession >> evaluate: source in: aContext [

	version := version + 1.
	wasTouched := true.
	^ aContext compiler
		  context: aContext;
		  receiver: aContext receiver;
		  evaluate: source
]

{ #category : 'expiring' }
PharoRelaySession >> expireAfter: aDuration [
	"The timer of a saved image wakes in each later launch and copy, where the ensure: blocks must not run."

	| launch |
	launch := Smalltalk session.
	expiresAt := DateAndTime now + aDuration.
	self stopTimer.
	"It is not one of the processes that the user's code forked."
	PharoRelayCurrentOutput value: nil during: [
		timer := [
		         aDuration wait.
		         timer := nil.
		         Smalltalk session == launch ifTrue: [ self close: #expired because: 'Expired, since nobody used it.' ] ]
			         forkAt: Processor userSchedulingPriority + 1
			         named: 'pharo-relay debugger timer' ]
]

{ #category : 'accessing' }
PharoRelaySession >> expiresAt [

	^ expiresAt
]

{ #category : 'ending' }
PharoRelaySession >> finish [

	origin = #desktop ifTrue: [ ^ self close: #finished because: 'The process ran to its end.' failed: false ].
	origin = #evaluation ifTrue: [ ^ self finishWith: stepper value ].
	skipped ifNotNil: [ ^ self close: #finished because: 'The test ran to its end, but that is no pass, since ' , skipped ].
	tests first shouldPass ifFalse: [ ^ self close: #finished because: 'It passed, but is marked as an expected failure.' ].
	self close: #finished because: 'The test passed.' , (wasTouched ifTrue: [ ' Code was evaluated in its frames on the way.' ] ifFalse: [ '' ]) failed: false
]

{ #category : 'ending' }
PharoRelaySession >> finishWith: value [

	[ self close: #finished because: (value printStringLimitedTo: 20000) failed: false ] ifCurtailed: [
		self close: #finished because: 'It answered ' , (PharoRelayMirror on: value) text , ', which could not be printed.' ]
]

{ #category : 'reading' }
PharoRelaySession >> frames [

	^ stepper frames
]

{ #category : 'starting' }
PharoRelaySession >> hold: aStepper because: reason [

	stepper := aStepper.
	self suspendBecause: reason failed: true
]

{ #category : 'accessing' }
PharoRelaySession >> id [

	^ id
]

{ #category : 'reading' }
PharoRelaySession >> info [

	^ {
		  'id' -> id.
		  'origin' -> origin.
		  'subject' -> subject.
		  'state' -> state.
		  'text' -> (text contractTo: 300).
		  'failed' -> isFailed.
		  'version' -> version.
		  'leftMs' -> (expiresAt ifNotNil: [ (expiresAt - DateAndTime now) asMilliSeconds max: 0 ]) } asDictionary
]

{ #category : 'testing' }
PharoRelaySession >> isOpen [

	^ state = #suspended or: [ state = #running ]
]

{ #category : 'testing' }
PharoRelaySession >> isSuspended [

	^ state = #suspended
]

{ #category : 'testing' }
PharoRelaySession >> isUntouched [

	^ version = 1
]

{ #category : 'expiring' }
PharoRelaySession >> keepAlive [

	self expireAfter: self class lifetime
]

{ #category : 'steering' }
PharoRelaySession >> mend: aContext with: source within: milliseconds [
	"source is the frame's method, or the one whose lack stopped the process."

	| selector method home |
	selector := OpalCompiler new parseSelector: source.
	(stepper missingMessage isNotNil and: [ stepper missingMessage selector == selector ]) ifTrue: [
		self compile: source in: (MirrorPrimitives classOf: stepper fault receiver).
		^ self step: #into: in: stepper top within: milliseconds ].
	method := aContext homeMethod.
	method isDoIt ifTrue: [ Error signal: 'This frame is evaluated code, not a method. Evaluate the mended code instead.' ].
	selector == method selector ifFalse: [ Error signal: 'The source must be the whole method ' , method selector , ', with that selector.' ].
	home := (PharoRelayFrame on: aContext) home.
	self compile: source in: method origin.
	self restart: home within: milliseconds
]

{ #category : 'private' }
PharoRelaySession >> move: aBlock within: milliseconds [
	"A move that is cut short leaves the stack between two instructions."

	[ stepper move: aBlock within: milliseconds ] ifCurtailed: [
		self close: #dropped because: 'Dropped, since a step was stopped before its end.' ].
	self noteStop
]

{ #category : 'private' }
PharoRelaySession >> newProcessFor: testCases [

	| author |
	author := PharoRelayAuthor value.
	^ (Process
		   forContext: [
			   PharoRelayAuthor value: author during: [
				   [ [ environment beActiveDuring: [ testCases do: [ :each | each runCaseManaged ] ] ]
					   on: Warning
					   do: [ :warning | warning resumeUnchecked: ((warning isKindOf: Deprecation) ifFalse: [ warning defaultAction ]) ] ]
					   ensure: [ (PharoRelayScripts resourcesOf: testCases) reverseDo: [ :each | each reset ] ] ] ] asContext
		   priority: Processor userBackgroundPriority) name: 'pharo-relay debugger'
]

{ #category : 'private' }
PharoRelaySession >> noteGoingOn [

	(stepper fault isNil or: [ stepper missingMessage isNotNil or: [ stepper fault isKindOf: Halt ] ]) ifFalse: [
		skipped := 'this was skipped: ' , text ].
	(stepper frames anySatisfy: [ :each | (PharoRelayFrame on: each) isOutdated ]) ifTrue: [ ranOldCode := true ]
]

{ #category : 'private' }
PharoRelaySession >> noteStop [

	| fault |
	self isOpen ifFalse: [ ^ self ].
	stepper process isTerminating ifTrue: [ ^ self close: #finished because: 'The process was terminated.' ].
	stepper isStuck ifTrue: [ ^ self close: #dropped because: 'Dropped at the time limit, while it waited for something.' ].
	fault := stepper fault.
	(fault isKindOf: TestSkipped) ifTrue: [ ^ self close: #finished because: self class skipText ].
	fault ifNotNil: [ ^ self suspendBecause: (PharoRelayScripts messageOf: fault) failed: (fault isKindOf: Halt) not ].
	stepper isFinished ifTrue: [ ^ self finish ].
	self suspendBecause: (stepper isInterrupted ifTrue: [ 'Interrupted at the time limit.' ] ifFalse: [ 'Stepped.' ]) failed: false
]

{ #category : 'reading' }
PharoRelaySession >> report [

	| frames listed |
	frames := self isSuspended ifTrue: [ self frames ] ifFalse: [ #(  ) ].
	listed := frames first: (frames size min: 100).
	^ self info
		  at: 'text' put: text;
		  at: 'stack' put: (listed collect: [ :each | (PharoRelayFrame on: each) summary ]);
		  at: 'unlisted' put: frames size - listed size;
		  at: 'ranOldCode' put: ranOldCode;
		  yourself
]

{ #category : 'reading' }
PharoRelaySession >> reportOn: aContext keptAs: handle [

	^ ((PharoRelayFrame on: aContext) reportMarking: (stepper rangeIn: aContext) keptAs: handle)
		  at: 'version' put: version;
		  yourself
]

{ #category : 'steering' }
PharoRelaySession >> restart: aContext within: milliseconds [
	"A block of a method that has changed cannot start again, so its method does."

	| frame context method |
	frame := PharoRelayFrame on: aContext.
	context := frame isOutdated ifTrue: [ frame home ] ifFalse: [ aContext ].
	method := frame currentMethod.
	method ifNil: [ Error signal: context selector , ' has been removed. Restart the frame that sent it.' ].
	(tests isNotNil and: [ tests size = 1 and: [ PharoRelayStepper isTestMethod: context ] ]) ifTrue: [
		skipped := nil.
		wasTouched := ranOldCode := false ].
	self move: [ stepper restart: context with: method ] within: milliseconds
]

{ #category : 'steering' }
PharoRelaySession >> resumeWithin: milliseconds [

	| moving |
	self noteGoingOn.
	origin = #desktop ifFalse: [ ^ self move: [ stepper resume ] within: milliseconds ].
	"The user's own process may be meant to run for ever."
	moving := stepper.
	moving move: [ moving resume ] within: (milliseconds min: 3000).
	moving isInterrupted ifFalse: [ ^ self noteStop ].
	(self endAs: #finished because: 'It goes on in the image.' failed: false) ifTrue: [ moving release ]
]

{ #category : 'steering' }
PharoRelaySession >> return: anObject from: aContext within: milliseconds [

	skipped := 'a value was returned by hand'.
	self move: [ stepper return: anObject from: aContext ] within: milliseconds
]

{ #category : 'starting' }
PharoRelaySession >> run: testCases atStart: isAtStart within: milliseconds [

	| process |
	tests := testCases.
	environment := TestExecutionEnvironment new.
	process := self newProcessFor: testCases.
	stepper := PharoRelayStepper on: process above: process suspendedContext.
	stepper stopIn: process suspendedContext.
	self
		move: [
			isAtStart ifFalse: [ stepper resume ] ifTrue: [
				stepper runTo: [ :top | PharoRelayStepper isTestMethod: top ] passing: #( #activated #availableFor: #setUp ) ] ]
		within: milliseconds
]

{ #category : 'initialization' }
PharoRelaySession >> setOrigin: aSymbol subject: aString topic: topicId [

	id := UUID new asString first: 8.
	origin := aSymbol.
	subject := PharoRelayStack oneLine: aString.
	topic := topicId.
	state := #running.
	text := ''.
	isFailed := false.
	wasTouched := ranOldCode := false.
	version := 0
]

{ #category : 'steering' }
PharoRelaySession >> step: action in: aContext within: milliseconds [
	"action is into:, over: or through:."

	self noteGoingOn.
	self move: [ stepper perform: action with: aContext ] within: milliseconds
]

{ #category : 'expiring' }
PharoRelaySession >> stopTimer [

	timer ifNotNil: [ timer terminate ].
	timer := nil
]

{ #category : 'private' }
PharoRelaySession >> suspendBecause: reason failed: aBoolean [
	"SUnit's watchdog would count the time that the test stands still."

	environment ifNotNil: [ environment watchDogProcess ifNotNil: [ :each | each isTerminating ifFalse: [ each terminate ] ] ].
	text := reason contractTo: 500.
	isFailed := aBoolean.
	version := version + 1.
	self keepAlive.
	state := #suspended
]

{ #category : 'reading' }
PharoRelaySession >> testOutcome [
	"Answer how the first run of my test went, as PharoRelayScripts would."

	| fault |
	fault := self isSuspended ifTrue: [ stepper fault ].
	(isFailed or: [ self isSuspended ]) ifFalse: [ ^ { 'kind' -> 'passed' } asDictionary ].
	text = self class skipText ifTrue: [ ^ { 'kind' -> 'skipped'. 'message' -> text } asDictionary ].
	^ {
		  'kind' -> ((fault isKindOf: TestFailure) ifTrue: [ 'failure' ] ifFalse: [ 'error' ]).
		  'message' -> (fault ifNil: [ text ] ifNotNil: [ (PharoRelayScripts messageOf: fault) truncateTo: 2000 ]).
		  'report' -> (fault ifNil: [ Dictionary new ] ifNotNil: [ (PharoRelayStack reportOn: fault) at: 'debugger' put: id; yourself ]) } asDictionary
]

{ #category : 'accessing' }
PharoRelaySession >> topic [

	^ topic
]

{ #category : 'accessing' }
PharoRelaySession >> version [

	^ version
]
