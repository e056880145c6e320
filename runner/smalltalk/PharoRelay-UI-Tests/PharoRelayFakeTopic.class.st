"
I am a topic whose calls go to a PharoRelayFakeRelay.
"
Class {
	#name : 'PharoRelayFakeTopic',
	#superclass : 'PharoRelayTopic',
	#instVars : [
		'fakeRelay',
		'fields'
	],
	#category : 'PharoRelay-UI-Tests',
	#package : 'PharoRelay-UI-Tests'
}

{ #category : 'calling' }
PharoRelayFakeTopic >> cancel [

	fakeRelay record: { #cancel. self title }
]

{ #category : 'updating' }
PharoRelayFakeTopic >> change: associations [

	associations do: [ :each | fields at: each key put: each value ].
	self updateFrom: fields copy
]

{ #category : 'calling' }
PharoRelayFakeTopic >> follow [
	"My messages are given by the test."
]

{ #category : 'initialization' }
PharoRelayFakeTopic >> relay: aFakeRelay [

	fakeRelay := aFakeRelay.
	fields := Dictionary new
]

{ #category : 'calling' }
PharoRelayFakeTopic >> send: text mentioning: things attaching: files [

	fakeRelay record: { self title. text. files asArray }
]
