"
I build a script whose steps hold other scripts. See `PharoRelay class >> groupScriptBy:`.
"
Class {
	#name : 'PharoRelayGroupBuilder',
	#superclass : 'PharoRelayScriptBuilder',
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'private' }
PharoRelayGroupBuilder >> add: kind items: items [
	"singleTopicBy:agentBy: adds a step of its own. Written among the items, it must run only there."

	script steps removeAllSuchThat: [ :each | each isImplicit and: [ items includes: each items first ] ].
	^ self add: (PharoRelayGroupStep new kind: kind items: items) of: PharoRelayOrchestration madeBy: #orchestrationBy:
]

{ #category : 'building' }
PharoRelayGroupBuilder >> orchestrationBy: aBlock [

	^ PharoRelayOrchestrationBuilder build: aBlock
]

{ #category : 'building' }
PharoRelayGroupBuilder >> orchestrationGroupBy: aBlock [

	^ self class build: aBlock
]

{ #category : 'building' }
PharoRelayGroupBuilder >> orchestrationGroupLoadFrom: aFile [

	PharoRelayScriptError noCounterpart: #orchestrationGroupLoadFrom: instead: 'Fuel files are not read. Build the item with orchestrationGroupBy:.'
]

{ #category : 'building' }
PharoRelayGroupBuilder >> orchestrationLoadFrom: aFile [

	PharoRelayScriptError noCounterpart: #orchestrationLoadFrom: instead: 'Fuel files are not read. Build the item with orchestrationBy:.'
]

{ #category : 'building' }
PharoRelayGroupBuilder >> para: items [

	^ self add: 'para' items: items
]

{ #category : 'building' }
PharoRelayGroupBuilder >> seq: items [

	^ self add: 'seq' items: items
]

{ #category : 'building' }
PharoRelayGroupBuilder >> singleTopicBy: topicBlock agentBy: agentBlock [

	| item |
	item := self orchestrationBy: [ :builder | builder seq: { builder topicBy: topicBlock } agentBy: agentBlock ].
	script steps add: (PharoRelayGroupStep new kind: 'seq' items: { item }; beImplicit; yourself).
	^ item
]
