"
I am a script: a list of steps over topics or, as a group, over other scripts.

	(PharoRelay scriptBy: [ :b | b seq: { b topicBy: [ :t | t prompt: 'Say hello' ] } agentBy: [ :a | a claude ] ]) run; result

The runner runs me as an ordinary run, which goes on if this image quits.
"
Class {
	#name : 'PharoRelayOrchestration',
	#superclass : 'PharoRelayScriptPart',
	#instVars : [
		'id',
		'name',
		'steps',
		'announcer'
	],
	#classInstVars : [
		'registry'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'saving' }
PharoRelayOrchestration class >> loadFrom: aFile [

	PharoRelayScriptError noCounterpart: #loadFrom: instead: 'The runner keeps every run. See pharo-relay run list.'
]

{ #category : 'registry' }
PharoRelayOrchestration class >> registeredAt: anId [

	^ self registry at: anId ifAbsent: [ PharoRelayScriptError code: 'notFound' signal: 'No script is registered as ' , anId printString , '. Use the id that register answered.' ]
]

{ #category : 'registry' }
PharoRelayOrchestration class >> registry [

	^ registry ifNil: [ registry := Dictionary new ]
]

{ #category : 'registry' }
PharoRelayOrchestration class >> unregisterEnded [

	(self registry values reject: [ :each | each isRunning ]) do: [ :each | each unregister ]
]

{ #category : 'accessing' }
PharoRelayOrchestration >> announcer [

	^ announcer
]

{ #category : 'converting' }
PharoRelayOrchestration >> asPlan [

	| plan |
	steps ifEmpty: [ PharoRelayScriptError invalid: 'The script ' , self name , ' has no steps. Add a seq: or a para:.' ].
	plan := super asPlan.
	name ifNotNil: [ plan at: 'name' put: name ].
	plan at: 'steps' put: (steps asArray collect: [ :each | self planOf: each ]).
	^ plan
]

{ #category : 'accessing' }
PharoRelayOrchestration >> explore [

	^ self inspect
]

{ #category : 'running' }
PharoRelayOrchestration >> forkRun [

	self forkRunThen: [  ]
]

{ #category : 'running' }
PharoRelayOrchestration >> forkRunThen: aBlock [

	self forkRunThen: aBlock onTimeout: nil
]

{ #category : 'running' }
PharoRelayOrchestration >> forkRunThen: aBlock onTimeout: timeoutBlock [

	self newRun forkThen: aBlock onTimeout: timeoutBlock
]

{ #category : 'accessing' }
PharoRelayOrchestration >> id [

	^ id
]

{ #category : 'initialization' }
PharoRelayOrchestration >> initialize [

	super initialize.
	id := UUID new asString36.
	steps := OrderedCollection new.
	announcer := PharoRelayAnnouncer new
]

{ #category : 'testing' }
PharoRelayOrchestration >> isRunning [

	^ run isNotNil and: [ run isRunningAt: path ]
]

{ #category : 'accessing' }
PharoRelayOrchestration >> name [

	^ name ifNil: [ 'orchestration' ]
]

{ #category : 'accessing' }
PharoRelayOrchestration >> name: aString [

	name := aString asString
]

{ #category : 'private' }
PharoRelayOrchestration >> newRun [

	self isRunning ifTrue: [ PharoRelayScriptError code: 'conflict' signal: 'This script is still running. Wait for its end, or terminate it.' ].
	self joinRun: (PharoRelayScriptRun new script: self) at: ''.
	^ run
]

{ #category : 'accessing' }
PharoRelayOrchestration >> parts [

	^ steps
]

{ #category : 'private' }
PharoRelayOrchestration >> planOf: aStep [

	| plan seconds |
	plan := aStep asPlan.
	seconds := aStep settings orchestrationGroupItemWaitTimeoutSeconds ifNil: [ settings orchestrationGroupItemWaitTimeoutSeconds ].
	(seconds isNotNil and: [ aStep parts isNotEmpty and: [ plan includesKey: 'para' ] ]) ifTrue: [
		plan at: 'timeoutSeconds' ifAbsentPut: [ seconds asFloat ] ].
	^ plan
]

{ #category : 'printing' }
PharoRelayOrchestration >> printOn: aStream [

	super printOn: aStream.
	aStream << '(' << self name << ')'
]

{ #category : 'registry' }
PharoRelayOrchestration >> register [

	self class registry at: id put: self.
	^ id
]

{ #category : 'running' }
PharoRelayOrchestration >> resume [
	"Run what has not finished, and wait for the end. A run that is still going is only waited for."

	(run isNil or: [ run id isNil ]) ifTrue: [ ^ self run ].
	run resumeAt: path; wait
]

{ #category : 'running' }
PharoRelayOrchestration >> run [

	self runOnTimeout: nil
]

{ #category : 'accessing' }
PharoRelayOrchestration >> runId [
	"The id that the command line and the web app know, or nil before the start."

	^ run ifNotNil: [ run id ]
]

{ #category : 'running' }
PharoRelayOrchestration >> runOnTimeout: aBlock [

	self newRun start; waitOnTimeout: aBlock
]

{ #category : 'saving' }
PharoRelayOrchestration >> save [

	PharoRelayScriptError noCounterpart: #save instead: 'The runner saves every run as it goes.'
]

{ #category : 'saving' }
PharoRelayOrchestration >> saveTo: aFile [

	PharoRelayScriptError noCounterpart: #saveTo: instead: 'The runner saves every run as it goes.'
]

{ #category : 'accessing' }
PharoRelayOrchestration >> steps [

	^ steps
]

{ #category : 'running' }
PharoRelayOrchestration >> terminate [

	run ifNotNil: [ run cancel ]
]

{ #category : 'registry' }
PharoRelayOrchestration >> unregister [

	self class registry removeKey: id ifAbsent: [  ]
]
