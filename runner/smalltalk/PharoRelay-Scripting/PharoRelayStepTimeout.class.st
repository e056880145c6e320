"
A topic of my step reached its time limit, and its agent was stopped. The run can be resumed.
"
Class {
	#name : 'PharoRelayStepTimeout',
	#superclass : 'PharoRelayScriptError',
	#instVars : [
		'step'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'accessing' }
PharoRelayStepTimeout >> code [

	^ 'timeout'
]

{ #category : 'accessing' }
PharoRelayStepTimeout >> step [

	^ step
]

{ #category : 'accessing' }
PharoRelayStepTimeout >> step: aStep [

	step := aStep
]
