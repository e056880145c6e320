"
I move one suspended process forward, and stop it again.

Single instructions are simulated. Whole sends run in the process itself, with an `ensure:` context inserted under them as a trap. Pharo's DebugSession runs them in its caller's process, where one that never returns could not be interrupted.

My `floor` is a handler inserted under the code being debugged. It stops the process at each unhandled error, and the code has finished once the floor is on top.
"
Class {
	#name : 'PharoRelayStepper',
	#superclass : 'Object',
	#instVars : [
		'process',
		'priority',
		'floor',
		'inserted',
		'trap',
		'stopped',
		'parked',
		'fault',
		'isBeforeSend',
		'isInterrupted',
		'deadline'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'testing' }
PharoRelayStepper class >> isTestMethod: aContext [

	^ aContext isBlockContext not and: [ aContext sender isNotNil and: [
		  ((MirrorPrimitives classOf: aContext receiver) includesBehavior: TestCase) and: [ aContext selector == aContext receiver selector ] ] ]
]

{ #category : 'instance creation' }
PharoRelayStepper class >> on: aProcess above: aContext [
	"aContext is the outermost context to debug."

	^ self new setProcess: aProcess outermost: aContext
]

{ #category : 'private' }
PharoRelayStepper >> activate: aMethod on: receiver with: arguments [
	"The new context's answer takes the place of the one that the top context has just got."

	| context |
	self top pop.
	context := Context sender: self top receiver: receiver method: aMethod arguments: arguments.
	"The instruction that calls a primitive has three bytes, and only the VM may run it."
	aMethod primitive > 0 ifTrue: [ context pc: context pc + 3 ].
	process suspendedContext: context.
	isBeforeSend := true
]

{ #category : 'private' }
PharoRelayStepper >> awaitTermination [

	300 timesRepeat: [
		process isTerminated ifTrue: [ ^ self ].
		(Delay forMilliseconds: 10) wait ].
	process suspend
]

{ #category : 'testing' }
PharoRelayStepper >> canGoOn [

	^ (fault isNotNil or: [ isInterrupted or: [ self isStuck or: [ self isFinished ] ] ]) not
]

{ #category : 'private' }
PharoRelayStepper >> complete: aContext [
	"Run the process until aContext has returned, or been unwound."

	| mine isLate |
	mine := trap := self insert: (Context contextEnsure: [ self reach: mine ]) under: aContext.
	stopped := Semaphore new.
	parked := nil.
	process resume.
	isLate := stopped waitTimeoutMilliseconds: (deadline - Time millisecondClockValue max: 1).
	trap := nil.
	isBeforeSend := true.
	parked ifNil: [
		isInterrupted := isLate.
		"To suspend a process that waits would end its wait."
		(isLate and: [ process suspendingList isKindOf: ProcessList ]) ifTrue: [ process suspend ].
		^ self ].
	process suspend.
	fault ifNotNil: [ ^ self stopAt: fault ].
	self cutTo: parked sender.
	[ self canGoOn and: [ self isInMachinery ] ] whileTrue: [ self step ]
]

{ #category : 'private' }
PharoRelayStepper >> contextsAbove: aContext [

	^ Array streamContents: [ :contexts |
		  self top findContextSuchThat: [ :each |
			  each == aContext ifFalse: [ contexts nextPut: each ].
			  each == aContext ] ]
]

{ #category : 'private' }
PharoRelayStepper >> cutTo: aContext [
	"Make aContext the top, as if the send that it waits for had answered nil."

	aContext push: nil.
	process suspendedContext: aContext.
	isBeforeSend := false
]

{ #category : 'accessing' }
PharoRelayStepper >> fault [
	"The exception at which the process stands, or nil."

	^ fault
]

{ #category : 'accessing' }
PharoRelayStepper >> frames [
	"The contexts to show, innermost first."

	| frames |
	frames := PharoRelayStack contextsFrom: self top.
	frames ifEmpty: [ ^ fault ifNil: [ frames ] ifNotNil: [ { self top } ] ].
	"A report leaves out assertions, but one can step into them."
	^ (self contextsAbove: frames first) , frames reject: [ :each | inserted includesKey: each ]
]

{ #category : 'private' }
PharoRelayStepper >> handle: exception [

	floor ifNil: [ ^ exception pass ].
	(exception isKindOf: Deprecation) ifTrue: [ ^ exception resume ].
	fault := exception.
	process isTerminating ifFalse: [ self park ]
]

{ #category : 'private' }
PharoRelayStepper >> insert: newContext under: aContext [

	aContext insertSender: newContext.
	inserted at: newContext put: true.
	^ newContext
]

{ #category : 'moving' }
PharoRelayStepper >> into: aContext [

	| isAtSend |
	aContext == self top ifFalse: [ ^ self over: aContext ].
	isAtSend := isBeforeSend.
	self leaveFault.
	isAtSend ifTrue: [ self step ]
]

{ #category : 'private' }
PharoRelayStepper >> isAtExpression [
	"The compiler adds stores of its own, which have no place in the source."

	| top next |
	top := self top.
	next := InstructionStream on: top method pc: top pc.
	^ next willSend or: [ next willReturn or: [ next willStore and: [ (top method sourceNodeForPC: top pc) isAssignment ] ] ]
]

{ #category : 'testing' }
PharoRelayStepper >> isFinished [

	^ self top == floor
]

{ #category : 'private' }
PharoRelayStepper >> isInMachinery [

	| top |
	top := self top.
	^ (inserted includesKey: top) or: [ #( #Context #PharoRelayStepper ) includes: (top homeMethod methodClass ifNotNil: #name) ]
]

{ #category : 'testing' }
PharoRelayStepper >> isInterrupted [
	"Whether the last move ran out of time."

	^ isInterrupted
]

{ #category : 'testing' }
PharoRelayStepper >> isStuck [
	"Whether the process waits for something, or has ended itself. It cannot be stepped then."

	^ process isTerminating or: [ process isSuspended not ]
]

{ #category : 'private' }
PharoRelayStepper >> leaveFault [
	"As in Pharo, a message that was not understood is sent again."

	| exception top |
	exception := fault.
	fault := nil.
	(exception isKindOf: MessageNotUnderstood) ifFalse: [ ^ self ].
	top := self top.
	top pop.
	process suspendedContext: (top
			 send: exception message selector
			 to: exception receiver
			 with: exception message arguments
			 lookupIn: (MirrorPrimitives classOf: exception receiver))
]

{ #category : 'accessing' }
PharoRelayStepper >> missingMessage [

	^ (fault isKindOf: MessageNotUnderstood) ifTrue: [ fault message ]
]

{ #category : 'moving' }
PharoRelayStepper >> move: aBlock within: milliseconds [
	"Every move goes through here. It ends at the next expression of the user's, unless something stops it before."

	deadline := Time millisecondClockValue + milliseconds.
	isInterrupted := false.
	aBlock value.
	self stepUntil: [ self isInMachinery not and: [ self isAtExpression ] ].
	(self canGoOn and: [ self frames isEmpty ]) ifTrue: [ self resume ]
]

{ #category : 'moving' }
PharoRelayStepper >> over: aContext [

	aContext == self top ifTrue: [ self into: aContext ] ifFalse: [ self leaveFault ].
	self returnTo: aContext
]

{ #category : 'private' }
PharoRelayStepper >> park [
	"Sent in the process. Whoever waits for it takes this context off its stack."

	parked := thisContext.
	stopped signal.
	Semaphore new wait
]

{ #category : 'accessing' }
PharoRelayStepper >> process [

	^ process
]

{ #category : 'accessing' }
PharoRelayStepper >> rangeIn: aContext [
	"Where the current expression is in the source."

	^ aContext pcRangeContextIsActive: (aContext == self top and: [ isBeforeSend ])
]

{ #category : 'private' }
PharoRelayStepper >> reach: aTrap [
	"Sent in the process. A trap stays on the stack when an error comes first, and must then do nothing."

	aTrap == trap ifFalse: [ ^ self ].
	process isTerminating ifTrue: [ stopped signal ] ifFalse: [ self park ]
]

{ #category : 'stopping' }
PharoRelayStepper >> release [
	"Let the process go its own way."

	floor := nil.
	process priority: priority.
	process isSuspended ifTrue: [ process resume ]
]

{ #category : 'moving' }
PharoRelayStepper >> restart: aContext with: aMethod [
	"Replace aContext by a new one. Unlike a rewound one, that has room for a larger method."

	| receiver closure arguments isTest |
	receiver := aContext receiver.
	closure := aContext closure.
	arguments := aContext arguments.
	isTest := self class isTestMethod: aContext.
	self return: nil from: aContext.
	(isTest and: [ fault isNil and: [ isInterrupted not ] ]) ifTrue: [
		self activate: (receiver class lookupSelector: #prepareToRunAgain) on: receiver with: #(  ).
		self complete: self top ].
	(fault isNil and: [ isInterrupted not and: [ self isStuck not ] ]) ifFalse: [ ^ self ].
	closure ifNil: [ ^ self activate: aMethod on: receiver with: arguments ].
	self top pop.
	process suspendedContext: (closure simulateValueWithArguments: arguments caller: self top)
]

{ #category : 'moving' }
PharoRelayStepper >> resume [

	self leaveFault.
	self returnTo: floor
]

{ #category : 'moving' }
PharoRelayStepper >> return: anObject from: aContext [
	"The ensure: blocks on the way run."

	fault := nil.
	process activateReturn: aContext value: anObject.
	self complete: aContext
]

{ #category : 'private' }
PharoRelayStepper >> returnTo: aContext [

	(self canGoOn and: [ aContext isDead not and: [ self top hasSender: aContext ] ]) ifTrue: [ self complete: (process calleeOf: aContext) ]
]

{ #category : 'moving' }
PharoRelayStepper >> runTo: aBlock passing: selectors [
	"Go on until aBlock accepts the top context. Sends of selectors run at full speed."

	self stepUntil: [
		(selectors includes: self top selector) ifTrue: [ self complete: self top ].
		self canGoOn and: [ aBlock value: self top ] ]
]

{ #category : 'initialization' }
PharoRelayStepper >> setProcess: aProcess outermost: aContext [

	process := aProcess.
	priority := process priority.
	inserted := WeakIdentityKeyDictionary new.
	isBeforeSend := true.
	isInterrupted := false.
	floor := self insert: (Context contextOn: Error , Warning , TestFailure , TestSkipped , UnhandledException do: [ :each | self handle: each ]) under: aContext.
	"Below its caller, so that an endless loop can be interrupted."
	process priority: Processor userBackgroundPriority - 1
]

{ #category : 'private' }
PharoRelayStepper >> step [
	"Handlers must run in the process itself, so a signal is never simulated. A breakpoint is none of the user's code."

	| top |
	isBeforeSend := true.
	top := process step.
	Time millisecondClockValue > deadline ifTrue: [ isInterrupted := true ].
	(top methodClass == PharoRelayBreakpoint or: [ top selector == #signal and: [ top methodClass includesBehavior: Exception ] ]) ifTrue: [ self complete: top ]
]

{ #category : 'private' }
PharoRelayStepper >> stepUntil: aBlock [

	[ self canGoOn and: [ aBlock value not ] ] whileTrue: [ self step ]
]

{ #category : 'stopping' }
PharoRelayStepper >> stopAt: exception [
	"The process is suspended in a handler of exception. Leave out the frames that signalled it."

	| signaler |
	fault := (exception isKindOf: UnhandledError) ifTrue: [ exception exception ] ifFalse: [ exception ].
	signaler := fault signalerContext.
	self cutTo: ((PharoRelayStack contextsFrom: signaler) at: 1 ifAbsent: [ signaler ])
]

{ #category : 'stopping' }
PharoRelayStepper >> stopIn: aContext [

	aContext == self top ifFalse: [ self cutTo: aContext ]
]

{ #category : 'stopping' }
PharoRelayStepper >> terminate [
	"Answer nil, or what went wrong in the ensure: blocks."

	| done |
	fault := nil.
	done := Semaphore new.
	"The wait for the ensure: blocks must outrank them."
	[ [ process isTerminating ifTrue: [ self awaitTermination ] ifFalse: [ PharoRelayScripts abandon: process ] ] ensure: [ done signal ] ]
		forkAt: Processor userSchedulingPriority.
	done wait.
	fault ifNotNil: [ ^ 'An ensure: block failed: ' , (PharoRelayScripts messageOf: fault) ].
	^ process isTerminated ifFalse: [ 'An ensure: block did not end, and was stopped.' ]
]

{ #category : 'moving' }
PharoRelayStepper >> through: aContext [
	"As over:, but stop in any block of the same method."

	| method |
	method := aContext homeMethod.
	aContext == self top ifTrue: [ self into: aContext ] ifFalse: [ self leaveFault ].
	self stepUntil: [
		self top == aContext or: [ (self top isBlockContext and: [ self top homeMethod == method ]) or: [ aContext isDead and: [ aContext closure isNil or: [ self top homeMethod == method ] ] ] ] ]
]

{ #category : 'accessing' }
PharoRelayStepper >> top [

	^ process suspendedContext
]

{ #category : 'accessing' }
PharoRelayStepper >> value [
	"What the code answered, once it has finished."

	^ floor top
]
