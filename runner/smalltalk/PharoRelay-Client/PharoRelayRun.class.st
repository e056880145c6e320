"
I am one prompt and the turn that it starts. Any number of processes may wait for me, and the turn goes on whether or not one does.
"
Class {
	#name : 'PharoRelayRun',
	#superclass : 'Object',
	#instVars : [
		'topic',
		'id',
		'ended'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'instance creation' }
PharoRelayRun class >> in: aTopic id: aString [

	^ self new setTopic: aTopic id: aString
]

{ #category : 'waiting' }
PharoRelayRun >> cancel [
	"Take my prompt back, or stop my turn. No other turn is touched."

	topic remember: (topic call: 'turns.cancel' with: { 'turn' -> id })
]

{ #category : 'accessing' }
PharoRelayRun >> evaluations [
	"What the built-in agent has evaluated so far in this turn."

	^ ((self readWaiting: false) at: 'evaluations') collect: [ :each | PharoRelayEvaluation from: each ]
]

{ #category : 'accessing' }
PharoRelayRun >> id [

	^ id
]

{ #category : 'inspecting' }
PharoRelayRun >> inspectionEvaluations: aBuilder [

	<inspectorPresentationOrder: 2 title: 'Evaluations'>
	^ aBuilder newList
		  items: self evaluations;
		  display: [ :each | each source ];
		  yourself
]

{ #category : 'inspecting' }
PharoRelayRun >> inspectionReply: aBuilder [

	<inspectorPresentationOrder: 1 title: 'Reply'>
	^ aBuilder newText
		  text: self report;
		  beNotEditable;
		  yourself
]

{ #category : 'printing' }
PharoRelayRun >> printOn: aStream [

	super printOn: aStream.
	aStream << ' (' << topic title << ')'
]

{ #category : 'private' }
PharoRelayRun >> readWaiting: aBoolean [

	| reply |
	ended ifNotNil: [ ^ ended ].
	reply := topic call: 'turns.read' with: { 'turn' -> id. 'wait' -> aBoolean }.
	topic remember: (reply at: 'topic').
	((reply at: 'turn') includesKey: 'ending') ifTrue: [ ended := reply at: 'turn' ].
	^ reply at: 'turn'
]

{ #category : 'private' }
PharoRelayRun >> report [

	| turn |
	turn := self readWaiting: false.
	^ (turn at: 'ending' ifAbsent: [ 'It is ' , (turn at: 'state') , '.' ]) , String lf , String lf , (turn at: 'reply')
]

{ #category : 'waiting' }
PharoRelayRun >> result [
	"Wait, and answer the agent's last message. Fail unless the turn ended well."

	| turn |
	turn := self readWaiting: true.
	(turn at: 'state') = 'done' ifFalse: [ PharoRelayError code: (turn at: 'state') signal: (turn at: 'ending') ].
	^ turn at: 'reply'
]

{ #category : 'initialization' }
PharoRelayRun >> setTopic: aTopic id: aString [

	topic := aTopic.
	id := aString
]

{ #category : 'accessing' }
PharoRelayRun >> state [
	"#queued or #running, and then #done, #cancelled, #failed, #refused, #limit, #interrupted, or #dropped if the prompt never ran."

	^ ((self readWaiting: false) at: 'state') asSymbol
]

{ #category : 'accessing' }
PharoRelayRun >> topic [

	^ topic
]

{ #category : 'waiting' }
PharoRelayRun >> wait [

	self readWaiting: true
]
