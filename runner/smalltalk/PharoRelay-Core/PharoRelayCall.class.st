"
I am one call to the runner. The connection puts the runner's messages in my inbox, and the process that waits for me reads them: any number of events, and then a value or an error.
"
Class {
	#name : 'PharoRelayCall',
	#superclass : 'Object',
	#instVars : [
		'connection',
		'id',
		'request',
		'inbox',
		'isActive'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'accessing' }
PharoRelayCall class >> backlog [
	"How many events may wait for a slow subscriber."

	^ 10000
]

{ #category : 'instance creation' }
PharoRelayCall class >> on: aConnection name: aString params: aDictionary [

	^ self new setConnection: aConnection name: aString params: aDictionary
]

{ #category : 'private' }
PharoRelayCall class >> plain: anObject [
	"Answer anObject in the few classes that STONJSON writes."

	(anObject isNil or: [ anObject isString or: [ anObject isInteger or: [ anObject isKindOf: Boolean ] ] ]) ifTrue: [ ^ anObject ].
	(anObject isNumber and: [ anObject asFloat isFinite ]) ifTrue: [ ^ anObject asFloat ].
	anObject isDictionary ifTrue: [
		^ (anObject associations collect: [ :each | each key asString -> (self plain: each value) ]) asDictionary ].
	anObject isCollection ifTrue: [ ^ (Array withAll: anObject) collect: [ :each | self plain: each ] ].
	^ PharoRelayError
		  code: 'invalid'
		  signal: (anObject printStringLimitedTo: 100) , ' cannot be sent to the runner. Give strings, numbers, booleans and collections of them.'
]

{ #category : 'ending' }
PharoRelayCall >> cancel [
	"The runner stops work on me. What it has done stays done."

	isActive ifFalse: [ ^ self ].
	isActive := false.
	connection withdraw: self.
	inbox nextPut: nil
]

{ #category : 'receiving' }
PharoRelayCall >> fail: anError [

	inbox nextPut: anError
]

{ #category : 'waiting' }
PharoRelayCall >> forkEventsDo: eventBlock ifEnded: endBlock [

	request at: 'subscribes' put: true.
	[ (self readEventsDo: eventBlock) ifNotNil: [ :last | endBlock cull: (last at: 'failure' ifAbsent: [ nil ]) ] ]
		forkAt: Processor userSchedulingPriority
		named: 'pharo-relay ' , (request at: 'name')
]

{ #category : 'accessing' }
PharoRelayCall >> id [

	^ id
]

{ #category : 'testing' }
PharoRelayCall >> isActive [

	^ isActive
]

{ #category : 'private' }
PharoRelayCall >> nextMessage [
	"Answer nil once I am cancelled. An error is answered under 'failure', and not signalled."

	| next message |
	next := inbox next.
	isActive ifFalse: [ ^ nil ].
	next isString ifFalse: [ ^ { 'failure' -> next } asDictionary ].
	message := STONJSON fromString: next.
	message at: 'error' ifPresent: [ :error |
		message at: 'failure' put: (PharoRelayError new
				 code: (error at: 'code');
				 messageText: (error at: 'message');
				 yourself) ].
	^ message
]

{ #category : 'private' }
PharoRelayCall >> readEventsDo: aBlock [
	"Answer my last message. If the process is terminated first, the runner is told."

	| message |
	[
	connection submit: self.
	[ (message := self nextMessage) isNotNil and: [ message includesKey: 'event' ] ]
		whileTrue: [ aBlock value: (message at: 'event') ] ] ensure: [ self cancel ].
	^ message
]

{ #category : 'receiving' }
PharoRelayCall >> receive: json [

	inbox size < self class backlog ifTrue: [ ^ inbox nextPut: json ].
	connection withdraw: self.
	self fail: (PharoRelayError new
			 code: 'tooLarge';
			 messageText: 'Events came faster than the subscriber took them. Do less in its block, and subscribe again.';
			 yourself)
]

{ #category : 'accessing' }
PharoRelayCall >> request [

	^ request
]

{ #category : 'initialization' }
PharoRelayCall >> setConnection: aConnection name: aString params: aDictionary [

	connection := aConnection.
	id := UUID new asString.
	inbox := SharedQueue new.
	isActive := true.
	request := {
		           'id' -> id.
		           'name' -> aString.
		           'params' -> (STONJSON toString: (self class plain: aDictionary)).
		           'topic' -> PharoRelayCaller value.
		           'subscribes' -> false } asDictionary
]

{ #category : 'waiting' }
PharoRelayCall >> value [

	| last |
	last := self readEventsDo: [ :event |  ].
	last at: 'failure' ifPresent: [ :error | ^ error signal ].
	^ last at: 'value'
]
