"
I am a step whose items are topics, all with the same agent.
"
Class {
	#name : 'PharoRelayTopicStep',
	#superclass : 'PharoRelayScriptStep',
	#instVars : [
		'agent'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'initialization' }
PharoRelayTopicStep >> agent: anAgentBuilder [

	agent := anAgentBuilder
]

{ #category : 'converting' }
PharoRelayTopicStep >> asPlan [

	^ super asPlan addAll: agent asPlan; yourself
]

{ #category : 'private' }
PharoRelayTopicStep >> itemNames [

	^ items collect: [ :each | each title ]
]

{ #category : 'accessing' }
PharoRelayTopicStep >> parts [

	^ #(  )
]
