"
I hold the time limits of a script or a step. Where one is nil, the limit above it counts, and at last the runner's setting.
"
Class {
	#name : 'PharoRelayScriptSettings',
	#superclass : 'Object',
	#instVars : [
		'stepSeconds',
		'groupItemSeconds'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'accessing' }
PharoRelayScriptSettings >> lingerOrchestrationTopicsAfterRun: aBoolean [

	PharoRelayScriptError noCounterpart: #lingerOrchestrationTopicsAfterRun: instead: 'Set it for all runs in ab-settings.json. The page of a run always leads to its topics.'
]

{ #category : 'accessing' }
PharoRelayScriptSettings >> orchestrationGroupItemWaitTimeoutSeconds [

	^ groupItemSeconds
]

{ #category : 'accessing' }
PharoRelayScriptSettings >> orchestrationGroupItemWaitTimeoutSeconds: aNumber [

	groupItemSeconds := aNumber
]

{ #category : 'accessing' }
PharoRelayScriptSettings >> orchestrationStepWaitTimeoutSeconds [

	^ stepSeconds
]

{ #category : 'accessing' }
PharoRelayScriptSettings >> orchestrationStepWaitTimeoutSeconds: aNumber [

	stepSeconds := aNumber
]
