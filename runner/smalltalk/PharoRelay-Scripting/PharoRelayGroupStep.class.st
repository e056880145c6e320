"
I am a step whose items are scripts. I am implicit if `singleTopicBy:agentBy:` added me.
"
Class {
	#name : 'PharoRelayGroupStep',
	#superclass : 'PharoRelayScriptStep',
	#instVars : [
		'isImplicit'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'initialization' }
PharoRelayGroupStep >> beImplicit [

	isImplicit := true
]

{ #category : 'testing' }
PharoRelayGroupStep >> isImplicit [

	^ isImplicit == true
]

{ #category : 'private' }
PharoRelayGroupStep >> itemNames [

	^ items collect: [ :each | each name ]
]

{ #category : 'accessing' }
PharoRelayGroupStep >> parts [

	^ items
]
