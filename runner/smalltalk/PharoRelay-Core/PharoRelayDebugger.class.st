"
I keep the processes that are suspended for debugging, each in a PharoRelaySession that belongs to a topic.

The runner sends my class `value:` with a Dictionary whose `op` names one of my operations. I hold a bounded number, and none from an earlier launch. Evaluate `PharoRelayDebugger reset` to drop them all.
"
Class {
	#name : 'PharoRelayDebugger',
	#superclass : 'Object',
	#instVars : [
		'mutex',
		'launch',
		'sessions'
	],
	#classInstVars : [
		'current'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'accessing' }
PharoRelayDebugger class >> capacity [
	"How many debuggers may be open. As many again are remembered after their end."

	^ 10
]

{ #category : 'accessing' }
PharoRelayDebugger class >> current [

	(current isNil or: [ current isStale ]) ifTrue: [ current := self new ].
	^ current
]

{ #category : 'initialization' }
PharoRelayDebugger class >> reset [

	self current sessions do: [ :each | each close: #dropped because: 'Dropped.' ].
	current := nil
]

{ #category : 'private' }
PharoRelayDebugger class >> suspend: process at: fault above: doIt for: request then: aBlock [

	| reason session |
	reason := PharoRelayScripts messageOf: fault.
	session := PharoRelaySession origin: #evaluation subject: (request at: 'source') topic: (self topicOf: request).
	[
	process suspend; name: 'pharo-relay debugger'.
	session hold: ((PharoRelayStepper on: process above: doIt) stopAt: fault) because: reason.
	aBlock value: (self current add: session) ] forkAt: Processor userSchedulingPriority + 1.
	Semaphore new wait
]

{ #category : 'suspending' }
PharoRelayDebugger class >> suspend: fault for: request then: aBlock [
	"Sent in the guard's handler. Suspend the active process for good, and give aBlock its debugger's id. Return if fault is not in evaluated code, as a syntax error is not."

	| process doIt |
	process := Processor activeProcess.
	thisContext findContextSuchThat: [ :each |
		(each isBlockContext not and: [ each method isDoIt ]) ifTrue: [ doIt := each ].
		false ].
	(doIt isNil or: [ process isTerminating ]) ifTrue: [ ^ self ].
	self suspend: process at: fault above: doIt for: request then: aBlock
]

{ #category : 'private' }
PharoRelayDebugger class >> topicOf: request [
	"Clients outside any topic share their debuggers."

	^ request at: 'topic' ifAbsent: [
		  | author |
		  author := request at: 'author' ifAbsent: [ '' ].
		  (author beginsWith: '{') ifTrue: [ (STONJSON fromString: author) at: 'id' ifAbsent: [ '' ] ] ifFalse: [ '' ] ]
]

{ #category : 'evaluating' }
PharoRelayDebugger class >> value: request [

	| table |
	table := self current.
	^ PharoRelayScripts
		  guard: [ PharoRelayAuthor of: request during: [ table perform: ((request at: 'op') , ':') asSymbol with: request ] ]
		  for: request
]

{ #category : 'adding' }
PharoRelayDebugger >> add: session [

	| idle ended |
	mutex critical: [
		ended := sessions reject: [ :each | each isOpen ].
		ended size >= self class capacity ifTrue: [ sessions remove: ended first ].
		idle := sessions select: [ :each | each isSuspended ].
		sessions add: session ].
	idle size >= self class capacity ifTrue: [
		(idle detectMin: [ :each | each expiresAt ]) close: #expired because: 'Expired, to make room for a newer debugger.' ].
	^ session id
]

{ #category : 'adding' }
PharoRelayDebugger >> adopt: aStepper reason: aString topic: topicId [
	"Take over a process that is suspended already, and answer its debugger's id."

	| session |
	session := PharoRelaySession origin: #desktop subject: 'From Pharo' topic: topicId.
	session hold: aStepper because: aString.
	^ self add: session
]

{ #category : 'operations' }
PharoRelayDebugger >> drop: request [
	"It works while the process runs, too."

	^ self find: request do: [ :session |
		  session close: #dropped because: 'Dropped.'.
		  session report ]
]

{ #category : 'running tests' }
PharoRelayDebugger >> dropEarlierRunsOf: tests [
	"A test that was never torn down may fail its next run. A debugger that somebody has steered is theirs to drop."

	self sessions do: [ :session |
		(session isUntouched and: [ tests anySatisfy: [ :each | session debugs: each ] ]) ifTrue: [
			session close: #dropped because: 'Dropped, since the test was run again.' ] ]
]

{ #category : 'operations' }
PharoRelayDebugger >> evaluate: request [

	^ self inFrame: request do: [ :session :context |
		  | result |
		  result := session evaluate: (request at: 'source') in: context.
		  PharoRelayObjects current keep: result as: (request at: 'handle').
		  { 'className' -> result class name. 'text' -> (result printStringLimitedTo: (request at: 'limit')) } asDictionary ]
]

{ #category : 'private' }
PharoRelayDebugger >> find: request do: aBlock [

	^ (self sessionsOf: request)
		  detect: [ :each | each id = (request at: 'debugger') ]
		  ifFound: aBlock
		  ifNone: [ { 'refused' -> 'unknown' } asDictionary ]
]

{ #category : 'operations' }
PharoRelayDebugger >> frame: request [
	"Reading does not make the session busy, since that would refuse another device's step."

	^ self find: request do: [ :session |
		  mutex critical: [
			  (self refusalOf: request by: session)
				  ifNil: [
					  session keepAlive.
					  session reportOn: (session frames at: (request at: 'frame') + 1) keptAs: (request at: 'handle') ]
				  ifNotNil: [ :refusal | { 'refused' -> refusal. 'text' -> (session info at: 'text') } asDictionary ] ] ]
]

{ #category : 'private' }
PharoRelayDebugger >> inFrame: request do: aBlock [
	"Give aBlock the session and the context that request names. Nobody else gets the session meanwhile."

	^ self find: request do: [ :session |
		  | refusal |
		  mutex critical: [
			  refusal := self refusalOf: request by: session.
			  refusal ifNil: [ session beBusy ] ].
		  refusal
			  ifNil: [ [ aBlock value: session value: (session frames at: (request at: 'frame') + 1) ] ensure: [ session beIdle ] ]
			  ifNotNil: [ { 'refused' -> refusal. 'text' -> (session info at: 'text') } asDictionary ] ]
]

{ #category : 'initialization' }
PharoRelayDebugger >> initialize [

	super initialize.
	mutex := Mutex new.
	launch := Smalltalk session.
	sessions := OrderedCollection new
]

{ #category : 'testing' }
PharoRelayDebugger >> isStale [

	^ launch ~~ Smalltalk session
]

{ #category : 'operations' }
PharoRelayDebugger >> list: request [

	^ (self sessionsOf: request) collect: [ :each | each info ]
]

{ #category : 'running tests' }
PharoRelayDebugger >> outcomeOf: aTestCase for: request [
	"Run a test for PharoRelayScripts, and keep it if it fails."

	| session |
	session := self sessionForTest: request.
	session run: { aTestCase } atStart: false within: (request at: 'timeoutMs').
	session isOpen ifTrue: [ self add: session ].
	^ session testOutcome
]

{ #category : 'private' }
PharoRelayDebugger >> refusalOf: request by: session [

	session isSuspended ifFalse: [ ^ session isOpen ifTrue: [ 'busy' ] ifFalse: [ 'ended' ] ].
	(request at: 'version' ifAbsent: [ session version ]) = session version ifFalse: [ ^ 'moved' ].
	^ (request at: 'frame') < session frames size ifFalse: [ 'noFrame' ]
]

{ #category : 'running tests' }
PharoRelayDebugger >> sessionForTest: request [

	^ PharoRelaySession origin: #test subject: (request at: 'className') , '>>#' , (request at: 'selector') topic: (self class topicOf: request)
]

{ #category : 'accessing' }
PharoRelayDebugger >> sessions [

	^ mutex critical: [ sessions asArray ]
]

{ #category : 'private' }
PharoRelayDebugger >> sessionsOf: request [

	| topic |
	topic := self class topicOf: request.
	^ self sessions select: [ :each | each topic = topic ]
]

{ #category : 'operations' }
PharoRelayDebugger >> show: request [

	^ self find: request do: [ :session | session report ]
]

{ #category : 'operations' }
PharoRelayDebugger >> step: request [

	| action limit |
	action := request at: 'action'.
	limit := request at: 'runMs'.
	^ self inFrame: request do: [ :session :context |
		  action = 'resume' ifTrue: [ session resumeWithin: limit ].
		  action = 'restart' ifTrue: [ session restart: context within: limit ].
		  action = 'mend' ifTrue: [ session mend: context with: (request at: 'source') within: limit ].
		  action = 'return' ifTrue: [ session return: (session evaluate: (request at: 'source') in: context) from: context within: limit ].
		  (#( 'into' 'over' 'through' ) includes: action) ifTrue: [ session step: (action , ':') asSymbol in: context within: limit ].
		  session report ]
]

{ #category : 'operations' }
PharoRelayDebugger >> test: request [

	| tests session |
	tests := (PharoRelayScripts testsIn: (PharoRelayScripts testClassesOf: request) first suite) select: [ :each |
		         each selector = (request at: 'selector') asSymbol ].
	tests ifEmpty: [ NotFound new signal: (request at: 'className') , ' has no test ' , (request at: 'selector') ].
	self dropEarlierRunsOf: tests.
	session := self sessionForTest: request.
	self add: session.
	session run: tests atStart: (request at: 'atStart') within: (request at: 'runMs').
	^ session report
]
