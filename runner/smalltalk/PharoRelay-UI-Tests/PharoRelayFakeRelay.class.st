"
I stand in for `PharoRelay`, and record the calls that would reach the runner.
"
Class {
	#name : 'PharoRelayFakeRelay',
	#superclass : 'Object',
	#instVars : [
		'topics',
		'announcer',
		'calls',
		'failure'
	],
	#category : 'PharoRelay-UI-Tests',
	#package : 'PharoRelay-UI-Tests'
}

{ #category : 'accessing' }
PharoRelayFakeRelay >> agentNames [

	^ #( 'claude' 'gemini' )
]

{ #category : 'accessing' }
PharoRelayFakeRelay >> announcer [

	^ announcer
]

{ #category : 'calling' }
PharoRelayFakeRelay >> answer: optionId [

	self record: { #answer. optionId }
]

{ #category : 'accessing' }
PharoRelayFakeRelay >> calls [

	^ calls asArray
]

{ #category : 'accessing' }
PharoRelayFakeRelay >> failWith: aStringOrNil [

	failure := aStringOrNil
]

{ #category : 'initialization' }
PharoRelayFakeRelay >> initialize [

	super initialize.
	topics := OrderedCollection new.
	announcer := Announcer new.
	calls := OrderedCollection new
]

{ #category : 'calling' }
PharoRelayFakeRelay >> newTopic: title agent: name [

	| topic |
	topic := PharoRelayFakeTopic new relay: self.
	topic change: { 'id' -> title. 'title' -> title. 'agent' -> name. 'status' -> 'initial'. 'approvals' -> #(  ) }.
	topic announcer when: PharoRelayAnnouncement send: #announce: to: announcer.
	^ topics add: topic
]

{ #category : 'calling' }
PharoRelayFakeRelay >> record: anArray [

	failure ifNotNil: [ Error signal: failure ].
	calls add: anArray
]

{ #category : 'calling' }
PharoRelayFakeRelay >> topics [

	failure ifNotNil: [ Error signal: failure ].
	^ topics asArray
]
