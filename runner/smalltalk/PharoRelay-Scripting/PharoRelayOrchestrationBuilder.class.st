"
I build a script whose steps hold topics. See `PharoRelay class >> scriptBy:`.
"
Class {
	#name : 'PharoRelayOrchestrationBuilder',
	#superclass : 'PharoRelayScriptBuilder',
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'private' }
PharoRelayOrchestrationBuilder >> add: kind topics: topics agentBy: aBlock [

	| agent |
	agent := PharoRelayAgentBuilder new.
	aBlock value: agent.
	^ self add: (PharoRelayTopicStep new kind: kind items: topics; agent: agent; yourself) of: PharoRelayTopicBuilder madeBy: #topicBy:
]

{ #category : 'building' }
PharoRelayOrchestrationBuilder >> para: topics agentBy: aBlock [

	^ self add: 'para' topics: topics agentBy: aBlock
]

{ #category : 'building' }
PharoRelayOrchestrationBuilder >> seq: topics agentBy: aBlock [

	^ self add: 'seq' topics: topics agentBy: aBlock
]

{ #category : 'building' }
PharoRelayOrchestrationBuilder >> topicBy: aBlock [

	| topic |
	topic := PharoRelayTopicBuilder new.
	aBlock value: topic.
	^ topic
]
