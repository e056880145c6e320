"
I am a topic of the runner. Get me from `PharoRelay topics`, `topicNamed:` or `newTopic:agent:`.

My accessors read a copy that the runner keeps up to date, and never block. All else is a call to the runner, which blocks only the process that makes it.
"
Class {
	#name : 'PharoRelayTopic',
	#superclass : 'Object',
	#instVars : [
		'id',
		'state',
		'announced',
		'announcer',
		'sharedAnnouncer',
		'messages',
		'following'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'mentions' }
PharoRelayTopic class >> mentionOf: aClassOrMethod [

	aClassOrMethod isCompiledMethod ifTrue: [ ^ '@' , aClassOrMethod methodClass name , '>>' , aClassOrMethod selector ].
	aClassOrMethod isBehavior ifTrue: [ ^ '@' , aClassOrMethod instanceSide name ].
	^ PharoRelayError code: 'invalid' signal: 'Only a class or a method can be mentioned, such as Point or Point >> #x.'
]

{ #category : 'accessing' }
PharoRelayTopic >> agentName [

	^ state at: 'agent' ifAbsent: [ '' ]
]

{ #category : 'private' }
PharoRelayTopic >> announce: anAnnouncement [

	anAnnouncement topic: self.
	announcer announce: anAnnouncement.
	sharedAnnouncer ifNotNil: [ sharedAnnouncer announce: anAnnouncement ]
]

{ #category : 'accessing' }
PharoRelayTopic >> announcer [

	^ announcer
]

{ #category : 'accessing' }
PharoRelayTopic >> approvals [

	^ (state at: 'approvals' ifAbsent: [ #(  ) ]) collect: [ :each | PharoRelayApproval in: self from: each ]
]

{ #category : 'private' }
PharoRelayTopic >> assume: associations [
	"Without a stamp, the next state is taken whichever runner it comes from."

	| assumed |
	assumed := (announced ifNil: [ state ]) copy.
	assumed removeKey: 'stamp' ifAbsent: [  ].
	assumed at: 'id' put: id; at: 'approvals' put: #(  ).
	associations do: [ :each | assumed at: each key put: each value ].
	self updateFrom: assumed
]

{ #category : 'updating' }
PharoRelayTopic >> beDeleted [

	self unfollow.
	self assume: { 'status' -> 'deleted'. 'isListed' -> false }
]

{ #category : 'private' }
PharoRelayTopic >> call: name with: associations [

	^ PharoRelayTopics current call: name with: ({ 'topic' -> id } , associations) asDictionary
]

{ #category : 'prompting' }
PharoRelayTopic >> cancel [
	"Stop the turn under way, if there is one."

	self remember: (self call: 'topics.cancel' with: #(  ))
]

{ #category : 'goals' }
PharoRelayTopic >> continue [
	"Take prompts again after an achieved goal."

	self remember: (self call: 'topics.continue' with: #(  ))
]

{ #category : 'messages' }
PharoRelayTopic >> follow [
	"Keep messages up to date, and announce their changes."

	following ifNil: [ self transcript ]
]

{ #category : 'private' }
PharoRelayTopic >> followFrom: someMessages [

	messages := someMessages.
	following := PharoRelaySubscription
		             to: 'topics.follow'
		             with: { 'topic' -> id } asDictionary
		             do: [ :news |
			             messages := messages reject: [ :each | (news at: 'removed') includes: each id ].
			             self updateMessages: (news at: 'messages') ]
		             ifLost: [  ].
	following start
]

{ #category : 'prompting' }
PharoRelayTopic >> fork [
	"Answer a new topic that goes on from my latest finished exchange."

	^ PharoRelayTopics current topicFrom: 'topics.fork' with: { 'topic' -> id } asDictionary
]

{ #category : 'accessing' }
PharoRelayTopic >> failure [
	"Why the last turn or goal did not end well, such as #failed or #gaveUp. Otherwise nil."

	^ self status = #endTurn ifTrue: [ state at: 'failure' ifPresent: [ :failure | failure asSymbol ] ]
]

{ #category : 'accessing' }
PharoRelayTopic >> goal [

	^ state at: 'goal' ifAbsent: [ nil ]
]

{ #category : 'accessing' }
PharoRelayTopic >> goalResult [

	^ state at: 'goalResult' ifAbsent: [ nil ]
]

{ #category : 'accessing' }
PharoRelayTopic >> goalState [
	"One of #active, #paused, #gaveUp and #achieved, or nil without a goal."

	^ state at: 'goalState' ifPresent: [ :name | name asSymbol ]
]

{ #category : 'accessing' }
PharoRelayTopic >> id [

	^ id
]

{ #category : 'initialization' }
PharoRelayTopic >> initialize [

	super initialize.
	state := Dictionary new.
	messages := #(  ).
	announcer := PharoRelayAnnouncer new
]

{ #category : 'inspecting' }
PharoRelayTopic >> inspectionApprovals: aBuilder [

	<inspectorPresentationOrder: 2 title: 'Approvals'>
	^ aBuilder newList
		  items: self approvals;
		  display: [ :each | each title ];
		  yourself
]

{ #category : 'inspecting' }
PharoRelayTopic >> inspectionTranscript: aBuilder [

	<inspectorPresentationOrder: 1 title: 'Transcript'>
	^ aBuilder newList
		  items: self readMessages;
		  display: [ :each | each sender , ': ' , each summary ];
		  yourself
]

{ #category : 'testing' }
PharoRelayTopic >> isWorking [

	^ #( working waitingForHuman ) includes: self status
]

{ #category : 'updating' }
PharoRelayTopic >> loseTrack [

	self assume: { 'status' -> 'unknown' }
]

{ #category : 'accessing' }
PharoRelayTopic >> messages [
	"The transcript as far as it has arrived. It is kept up to date only after follow."

	^ messages
]

{ #category : 'printing' }
PharoRelayTopic >> printOn: aStream [

	super printOn: aStream.
	aStream << ' (' << self title << ', ' << self status << ')'
]

{ #category : 'private' }
PharoRelayTopic >> readMessages [

	^ (self call: 'topics.transcript' with: #(  )) collect: [ :each | PharoRelayMessage new updateFrom: each ]
]

{ #category : 'updating' }
PharoRelayTopic >> remember: newState [
	"Replies and events can overtake each other, so keep the state that the runner read last."

	id := newState at: 'id'.
	((newState includesKey: 'stamp') not or: [ self wasReadBefore: (newState at: 'stamp') ]) ifTrue: [ state := newState ]
]

{ #category : 'prompting' }
PharoRelayTopic >> send: text [

	^ self send: text mentioning: #(  )
]

{ #category : 'prompting' }
PharoRelayTopic >> send: text mentioning: classesAndMethods [

	^ self send: text mentioning: classesAndMethods attaching: #(  )
]

{ #category : 'prompting' }
PharoRelayTopic >> send: text mentioning: classesAndMethods attaching: files [
	"Answer a PharoRelayRun once the prompt is queued. files has associations from a name to a ByteArray or a String."

	| words encoded |
	words := { text asString withUnixLineEndings } , (classesAndMethods asArray collect: [ :each | self class mentionOf: each ]).
	encoded := files asOrderedDictionary associations collect: [ :each |
		           | bytes |
		           bytes := each value isString ifTrue: [ each value utf8Encoded ] ifFalse: [ each value ].
		           { 'name' -> each key. 'base64' -> bytes base64Encoded } asDictionary ].
	^ PharoRelayRun in: self id: (self call: 'topics.send' with: { 'text' -> (' ' join: words). 'files' -> encoded })
]

{ #category : 'goals' }
PharoRelayTopic >> setGoal: text [

	^ self setGoal: text checkedBy: #(  )
]

{ #category : 'goals' }
PharoRelayTopic >> setGoal: text checkedBy: packageNames [
	"The goal counts only once the tests of those packages pass. Answer the run of its first turn."

	^ PharoRelayRun in: self id: (self call: 'topics.setGoal' with: { 'text' -> text asString withUnixLineEndings. 'packages' -> packageNames asArray })
]

{ #category : 'initialization' }
PharoRelayTopic >> setId: aString alsoAnnouncingTo: anAnnouncer [

	id := aString.
	sharedAnnouncer := anAnnouncer
]

{ #category : 'accessing' }
PharoRelayTopic >> status [
	"One of #initial, #working, #waitingForHuman, #endTurn, #goalAchieved and #deleted, or #unknown while there is no runner."

	^ (state at: 'status' ifAbsent: [ #unknown ]) asSymbol
]

{ #category : 'accessing' }
PharoRelayTopic >> title [

	^ state at: 'title' ifAbsent: [ '' ]
]

{ #category : 'messages' }
PharoRelayTopic >> transcript [
	"Answer every message so far, and follow me from now on."

	| all |
	all := self readMessages.
	following ifNil: [ self followFrom: all ].
	^ all
]

{ #category : 'messages' }
PharoRelayTopic >> unfollow [

	following ifNotNil: [ following stop ].
	following := nil
]

{ #category : 'updating' }
PharoRelayTopic >> updateFrom: newState [
	"Only events come here, in order, so each change is announced once."

	| old changed |
	old := announced ifNil: [ Dictionary new ].
	announced := newState.
	self remember: newState.
	changed := [ :keys | keys anySatisfy: [ :key | (old at: key ifAbsent: [ nil ]) ~= (newState at: key ifAbsent: [ nil ]) ] ].
	(changed value: #( 'title' 'isListed' )) ifTrue: [ self announce: PharoRelayTopicsChanged new ].
	old ifEmpty: [ ^ self ].
	(changed value: #( 'status' 'failure' )) ifTrue: [ self announce: (PharoRelayStatusChanged new status: (newState at: 'status') asSymbol) ].
	(changed value: #( 'approvals' )) ifTrue: [ self announce: PharoRelayApprovalsChanged new ].
	(changed value: #( 'goalId' 'goalResult' )) ifTrue: [
		newState at: 'goalResult' ifPresent: [ :result | self announce: (PharoRelayGoalAchieved new result: result) ] ]
]

{ #category : 'updating' }
PharoRelayTopic >> updateMessages: states [

	| byId events |
	byId := (messages collect: [ :each | each id -> each ]) asDictionary.
	events := OrderedCollection new.
	states do: [ :each |
		byId
			at: (each at: 'id')
			ifPresent: [ :known |
				(known differsFrom: each) ifTrue: [ events add: (PharoRelayMessageChanged new message: (known updateFrom: each)) ] ]
			ifAbsentPut: [ (events add: (PharoRelayMessageAdded new message: (PharoRelayMessage new updateFrom: each))) message ] ].
	messages := byId values sort: [ :a :b | a id <= b id ].
	events do: [ :each | self announce: each ]
]

{ #category : 'prompting' }
PharoRelayTopic >> wait [
	"Block until no turn runs, no prompt waits and no goal is being worked on."

	self remember: (self call: 'topics.wait' with: #(  ))
]

{ #category : 'updating' }
PharoRelayTopic >> wasReadBefore: stamp [

	^ (state at: 'stamp' ifAbsent: [ 0 ]) < stamp
]

{ #category : 'accessing' }
PharoRelayTopic >> webUrl [

	^ state at: 'url' ifAbsent: [ nil ]
]

{ #category : 'goals' }
PharoRelayTopic >> whenGoalAchieved: aBlock [
	"aBlock may take the agent's summary, and then me."

	^ announcer when: PharoRelayGoalAchieved do: [ :event | aBlock cull: event result cull: self ] for: aBlock
]
