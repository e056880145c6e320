"
I list the topics of pharo-relay beside the chat of the selected one. Open me from the world menu, or with `PharoRelayWindow new open`.

I only show what the topic objects hold, and pass on what the user does.
"
Class {
	#name : 'PharoRelayWindow',
	#superclass : 'PharoRelayPresenter',
	#instVars : [
		'relay',
		'topicList',
		'titleInput',
		'agentList',
		'newButton',
		'chat',
		'problem',
		'refreshButton',
		'isRefreshPending'
	],
	#category : 'PharoRelay-UI',
	#package : 'PharoRelay-UI'
}

{ #category : 'world menu' }
PharoRelayWindow class >> menuCommandOn: aBuilder [

	<worldMenu>
	(aBuilder item: #'Pharo Relay')
		parent: #Tools;
		help: 'Talk to the agents that work on this image.';
		action: [ self new open ]
]

{ #category : 'actions' }
PharoRelayWindow >> createTopic [

	| title agent |
	title := titleInput text asString.
	agent := agentList selectedItem.
	newButton disable.
	self
		call: [ (self relay newTopic: title agent: agent) -> self relay topics ]
		then: [ :found |
			newButton enable.
			titleInput text: ''.
			self showTopics: found value selecting: found key ]
		ifFailed: [ newButton enable ]
]

{ #category : 'layout' }
PharoRelayWindow >> defaultLayout [

	| topics |
	topics := SpBoxLayout newTopToBottom
		          spacing: 4;
		          add: topicList;
		          add: titleInput expand: false;
		          add: (SpBoxLayout newLeftToRight spacing: 4; add: agentList; add: newButton; yourself) height: self class buttonHeight;
		          yourself.
	^ SpBoxLayout newTopToBottom
		  spacing: 4;
		  add: (SpPanedLayout newLeftToRight positionOfSlider: 0.32; add: topics; add: chat; yourself);
		  add: (SpBoxLayout newLeftToRight vAlignCenter; add: problem; add: refreshButton width: 110; yourself) height: self class buttonHeight;
		  yourself
]

{ #category : 'initialization' }
PharoRelayWindow >> initializePresenters [

	topicList := self newTable.
	topicList
		addColumn: (SpStringTableColumn title: 'Topic' evaluated: [ :topic | topic title ]);
		addColumn: ((SpStringTableColumn title: 'Status' evaluated: [ :topic | self statusOf: topic ]) width: 100);
		whenSelectionChangedDo: [ topicList selectedItem ifNotNil: [ :topic | chat topic: topic ] ].
	titleInput := self newTextInput placeholder: 'Title of a new topic'; yourself.
	agentList := self newDropList.
	newButton := self newButton: 'New topic' action: [ self createTopic ].
	chat := self instantiate: PharoRelayChatPresenter.
	problem := self newLabel.
	refreshButton := self newButton: 'Refresh' action: [ self refresh ].
	isRefreshPending := false
]

{ #category : 'initialization' }
PharoRelayWindow >> initializeWindow: aWindowPresenter [

	aWindowPresenter
		title: 'Pharo Relay';
		initialExtent: 900 @ 600;
		whenOpenedDo: [ self subscribe; refresh ];
		whenClosedDo: [ self relay announcer unsubscribe: self ]
]

{ #category : 'actions' }
PharoRelayWindow >> refresh [

	self call: [ self relay topics -> self relay agentNames ] then: [ :found |
		self showTopics: found key selecting: chat topic.
		chat follow.
		agentList listItems asArray = found value asArray ifFalse: [ agentList items: found value ] ]
]

{ #category : 'private' }
PharoRelayWindow >> refreshSoon [
	"The runner announces every topic when it connects, and one refresh serves them all."

	isRefreshPending ifTrue: [ ^ self ].
	isRefreshPending := true.
	self defer: [
		isRefreshPending := false.
		self refresh ]
]

{ #category : 'private' }
PharoRelayWindow >> relay [

	^ relay ifNil: [ PharoRelay ]
]

{ #category : 'initialization' }
PharoRelayWindow >> setModelBeforeInitialization: aRelay [

	relay := aRelay
]

{ #category : 'calling' }
PharoRelayWindow >> showProblem: aString [

	problem label: aString; help: aString
]

{ #category : 'private' }
PharoRelayWindow >> showTopics: topics selecting: aTopic [

	topicList items: topics.
	(topics includes: aTopic) ifTrue: [ topicList selectItem: aTopic ] ifFalse: [ chat topic: nil ]
]

{ #category : 'private' }
PharoRelayWindow >> statusOf: topic [

	| labels key |
	labels := {
		          #initial -> 'New'.
		          #working -> 'Working'.
		          #waitingForHuman -> 'Needs you'.
		          #endTurn -> 'Turn ended'.
		          #gaveUp -> 'Gave up'.
		          #goalAchieved -> 'Goal achieved'.
		          #unknown -> 'Offline' } asDictionary.
	key := topic failure ifNil: [ topic status ].
	^ labels at: key ifAbsent: [ key capitalized asString ]
]

{ #category : 'private' }
PharoRelayWindow >> subscribe [

	self relay announcer
		when: PharoRelayTopicsChanged do: [ self refreshSoon ] for: self;
		when: PharoRelayStatusChanged do: [ self defer: [ topicList refresh ] ] for: self;
		when: PharoRelayAnnouncement do: [ :announcement | chat noteChangeOf: announcement topic ] for: self
]
