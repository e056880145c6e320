"
I start, follow and steer one run of a script. The runner holds the run's state, and I keep no copy of it.
"
Class {
	#name : 'PharoRelayScriptRun',
	#superclass : 'Object',
	#instVars : [
		'script',
		'id',
		'isStarting',
		'isCancelled',
		'timeoutHandler',
		'handled',
		'announcedRound',
		'backgroundError'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'private' }
PharoRelayScriptRun >> call: name with: associations [

	| params |
	params := associations asDictionary.
	id ifNotNil: [ params at: 'run' put: id ].
	^ PharoRelayConnection current call: 'scripts.' , name with: params
]

{ #category : 'running' }
PharoRelayScriptRun >> cancel [
	"A run that is still starting is cancelled as soon as it has an id."

	isCancelled := true.
	id ifNotNil: [ self call: 'cancel' with: {  } ]
]

{ #category : 'private' }
PharoRelayScriptRun >> errorFor: failure [

	| error |
	error := (failure at: 'timedOut')
		         ifTrue: [ PharoRelayStepTimeout new step: (self partsAround: failure) first ]
		         ifFalse: [ PharoRelayScriptError new code: 'failed' ].
	^ error messageText: (failure at: 'problem'); yourself
]

{ #category : 'accessing' }
PharoRelayScriptRun >> errorIn: aPart [

	id ifNil: [ ^ backgroundError ].
	^ ((self call: 'failures' with: {  })
		   detect: [ :each | aPart contains: (each at: 'path') ]
		   ifNone: [ ^ nil ]) in: [ :failure | self errorFor: failure ]
]

{ #category : 'running' }
PharoRelayScriptRun >> forkThen: aBlock onTimeout: timeoutBlock [
	"Mistakes are signalled to the caller. The start is not waited for, since it may need an approval."

	self call: 'check' with: { 'plan' -> script asPlan }.
	isStarting := true.
	[ self runInBackgroundThen: aBlock onTimeout: timeoutBlock ]
		forkAt: Processor userBackgroundPriority
		named: 'PharoRelay script ' , script name
]

{ #category : 'private' }
PharoRelayScriptRun >> handleTimeoutAmong: failures [
	"Run the handler of one timeout that has not had it, and answer whether there was one."

	(self unhandled: failures) do: [ :failure |
		(self handlerFor: failure) ifNotNil: [ :handler |
			| timeout |
			timeout := self errorFor: failure.
			handled addAll: (failures select: [ :each | (each at: 'timedOut') and: [ timeout step contains: (each at: 'path') ] ]).
			handler cull: timeout step cull: timeout.
			^ true ] ].
	^ false
]

{ #category : 'private' }
PharoRelayScriptRun >> handlerFor: failure [

	(failure at: 'timedOut') ifFalse: [ ^ nil ].
	(self partsAround: failure) do: [ :each | each timeoutHandler ifNotNil: [ :handler | ^ handler ] ].
	^ timeoutHandler
]

{ #category : 'accessing' }
PharoRelayScriptRun >> id [

	^ id
]

{ #category : 'testing' }
PharoRelayScriptRun >> isRunningAt: aPath [
	"A run that has been deleted is not running."

	^ isStarting or: [
		  [ (self stateAt: aPath) = #running ]
			  on: PharoRelayError
			  do: [ :error | error code = 'notFound' ifTrue: [ false ] ifFalse: [ error pass ] ] ]
]

{ #category : 'private' }
PharoRelayScriptRun >> partsAround: failure [

	^ script partsAround: (((failure at: 'path') substrings: '.') collect: [ :each | each asInteger ])
]

{ #category : 'accessing' }
PharoRelayScriptRun >> resultAt: aPath [

	^ id ifNotNil: [ self call: 'result' with: { 'path' -> aPath } ]
]

{ #category : 'running' }
PharoRelayScriptRun >> resumeAt: aPath [

	id ifNil: [ PharoRelayScriptError invalid: 'This run has not started. Send the script run.' ].
	isCancelled := false.
	self call: 'resume' with: { 'path' -> aPath. 'plan' -> script asPlan }
]

{ #category : 'private' }
PharoRelayScriptRun >> runInBackgroundThen: aBlock onTimeout: timeoutBlock [
	"Nobody is there to catch a failure, and it would end a headless image."

	[
	self start; waitOnTimeout: timeoutBlock.
	aBlock cull: script ]
		on: PharoRelayError
		do: [ :error |
			backgroundError := error.
			isCancelled ifFalse: [ (script name , ': ' , error messageText) traceCr ] ]
]

{ #category : 'initialization' }
PharoRelayScriptRun >> script: anOrchestration [

	script := anOrchestration.
	isStarting := false.
	isCancelled := false.
	handled := Set new
]

{ #category : 'private' }
PharoRelayScriptRun >> signalUnhandled: ending [

	(ending at: 'state') = 'cancelled' ifTrue: [ PharoRelayScriptError code: 'cancelled' signal: 'The run was cancelled. Send resume to go on.' ].
	(self unhandled: (ending at: 'failures')) ifNotEmpty: [ :failures | (self errorFor: failures first) signal ]
]

{ #category : 'running' }
PharoRelayScriptRun >> start [

	isStarting := true.
	[ id := self call: 'start' with: { 'plan' -> script asPlan } ] ensure: [ isStarting := false ].
	isCancelled ifTrue: [ self cancel ]
]

{ #category : 'accessing' }
PharoRelayScriptRun >> stateAt: aPath [

	id ifNil: [ ^ backgroundError ifNil: [ #waiting ] ifNotNil: [ #failed ] ].
	^ (self call: 'state' with: { 'path' -> aPath }) asSymbol
]

{ #category : 'private' }
PharoRelayScriptRun >> unhandled: failures [
	"A failure holds the number of its attempt, so a second timeout differs from the first."

	^ failures reject: [ :each | handled includes: each ]
]

{ #category : 'running' }
PharoRelayScriptRun >> wait [
	"A handler may retry its step, so the ending is read anew after each."

	| ending |
	[
	ending := self call: 'wait' with: {  }.
	self handleTimeoutAmong: (ending at: 'failures') ] whileTrue.
	announcedRound = (ending at: 'round') ifFalse: [
		announcedRound := ending at: 'round'.
		script announcer announce: (PharoRelayOrchestrationEnded new orchestration: script) ].
	self signalUnhandled: ending
]

{ #category : 'running' }
PharoRelayScriptRun >> waitOnTimeout: aBlock [

	timeoutHandler := aBlock.
	[ self wait ] ensure: [ timeoutHandler := nil ]
]
