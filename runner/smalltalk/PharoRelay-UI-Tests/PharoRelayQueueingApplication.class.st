"
I keep deferred blocks until a test runs them, so the test's process takes the part of the UI process.
"
Class {
	#name : 'PharoRelayQueueingApplication',
	#superclass : 'SpApplication',
	#instVars : [
		'queue'
	],
	#category : 'PharoRelay-UI-Tests',
	#package : 'PharoRelay-UI-Tests'
}

{ #category : 'deferring' }
PharoRelayQueueingApplication >> defer: aBlock [

	queue nextPut: aBlock
]

{ #category : 'initialization' }
PharoRelayQueueingApplication >> initialize [

	super initialize.
	queue := SharedQueue new
]

{ #category : 'deferring' }
PharoRelayQueueingApplication >> pendingCount [

	^ queue size
]

{ #category : 'deferring' }
PharoRelayQueueingApplication >> runUntil: aBlock [

	| deadline |
	deadline := DateAndTime now + 8 seconds.
	[
	[ queue isEmpty ] whileFalse: [ queue next value ].
	aBlock value ] whileFalse: [
		DateAndTime now > deadline ifTrue: [ Error signal: 'The window never came to ' , aBlock printString ].
		5 milliSeconds wait ]
]
