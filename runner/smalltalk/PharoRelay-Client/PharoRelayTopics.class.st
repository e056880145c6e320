"
I keep one PharoRelayTopic for each topic that this image has heard of, and pass the runner's news on to them. The runner has the truth: I am only a copy.

Evaluate `PharoRelayTopics reset` to stop listening and forget them all.
"
Class {
	#name : 'PharoRelayTopics',
	#superclass : 'Object',
	#instVars : [
		'topics',
		'announcer',
		'subscription',
		'mutex'
	],
	#classInstVars : [
		'current'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'accessing' }
PharoRelayTopics class >> current [

	^ current ifNil: [ current := self new ]
]

{ #category : 'initialization' }
PharoRelayTopics class >> reset [

	current ifNotNil: [ current stop ].
	current := nil
]

{ #category : 'accessing' }
PharoRelayTopics >> announcer [

	^ announcer
]

{ #category : 'calling' }
PharoRelayTopics >> call: name with: arguments [

	self watch.
	^ PharoRelayConnection current call: name with: arguments
]

{ #category : 'initialization' }
PharoRelayTopics >> initialize [

	super initialize.
	mutex := Mutex new.
	topics := Dictionary new.
	announcer := PharoRelayAnnouncer new.
	subscription := PharoRelaySubscription
		                to: 'topics.watch'
		                with: Dictionary new
		                do: [ :news | self receive: news ]
		                ifLost: [ self known do: [ :each | each loseTrack ] ]
]

{ #category : 'private' }
PharoRelayTopics >> known [

	^ mutex critical: [ topics values ]
]

{ #category : 'calling' }
PharoRelayTopics >> list [

	| states |
	states := self call: 'topics.list' with: Dictionary new.
	^ (states select: [ :each | each at: 'isListed' ]) collect: [ :each | (self topicAt: (each at: 'id')) remember: each ]
]

{ #category : 'private' }
PharoRelayTopics >> receive: news [

	| ids |
	ids := (news at: 'ids') asSet.
	(news at: 'topics') do: [ :each | (self topicAt: (each at: 'id')) updateFrom: each ].
	self known do: [ :each |
		((ids includes: each id) not and: [ each wasReadBefore: (news at: 'stamp') ]) ifTrue: [
			mutex critical: [ topics removeKey: each id ].
			each beDeleted ] ]
]

{ #category : 'listening' }
PharoRelayTopics >> stop [

	subscription stop.
	self known do: [ :each | each unfollow; loseTrack ]
]

{ #category : 'private' }
PharoRelayTopics >> topicAt: id [

	^ mutex critical: [ topics at: id ifAbsentPut: [ PharoRelayTopic new setId: id alsoAnnouncingTo: announcer ] ]
]

{ #category : 'calling' }
PharoRelayTopics >> topicFrom: name with: arguments [

	| state |
	state := self call: name with: arguments.
	^ (self topicAt: (state at: 'id')) remember: state
]

{ #category : 'listening' }
PharoRelayTopics >> watch [

	subscription start
]
