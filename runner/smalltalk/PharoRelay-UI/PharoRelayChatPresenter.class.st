"
I show one topic: its latest messages, its first open approval, and the composer.
"
Class {
	#name : 'PharoRelayChatPresenter',
	#superclass : 'PharoRelayPresenter',
	#instVars : [
		'topic',
		'heading',
		'webButton',
		'stopButton',
		'transcript',
		'chatText',
		'approvalArea',
		'approval',
		'composer',
		'isUpdatePending'
	],
	#category : 'PharoRelay-UI',
	#package : 'PharoRelay-UI'
}

{ #category : 'actions' }
PharoRelayChatPresenter >> cancelTurn [

	topic ifNotNil: [ :target | self call: [ target cancel ] ]
]

{ #category : 'layout' }
PharoRelayChatPresenter >> defaultLayout [

	| header |
	header := SpBoxLayout newLeftToRight
		          spacing: 4;
		          vAlignCenter;
		          add: heading;
		          add: stopButton width: 70;
		          add: webButton width: 160;
		          yourself.
	^ SpBoxLayout newTopToBottom
		  spacing: 4;
		  add: header height: self class buttonHeight;
		  add: transcript;
		  add: approvalArea expand: false;
		  add: composer height: 110;
		  yourself
]

{ #category : 'updating' }
PharoRelayChatPresenter >> follow [

	topic ifNotNil: [ :target | self call: [ target follow ] then: [ self update ] ]
]

{ #category : 'initialization' }
PharoRelayChatPresenter >> initializePresenters [

	isUpdatePending := false.
	heading := self newLabel.
	stopButton := self newButton: 'Stop' action: [ self cancelTurn ].
	webButton := self newButton: 'Open in the web app' action: [ self openInWebApp ].
	transcript := self newText beNotEditable; yourself.
	chatText := PharoRelayChatText new.
	approvalArea := SpBoxLayout newTopToBottom.
	composer := self instantiate: PharoRelayComposerPresenter.
	self update
]

{ #category : 'updating' }
PharoRelayChatPresenter >> noteChangeOf: aTopic [
	"Text can stream faster than it is drawn, so changes share one update."

	(aTopic ~~ topic or: [ isUpdatePending ]) ifTrue: [ ^ self ].
	isUpdatePending := true.
	self defer: [
		isUpdatePending := false.
		self update ]
]

{ #category : 'actions' }
PharoRelayChatPresenter >> openInWebApp [

	topic ifNotNil: [ :target | self call: [ WebBrowser openOn: target webUrl ] ]
]

{ #category : 'updating' }
PharoRelayChatPresenter >> showApproval: anApproval [

	(approval ifNotNil: [ approval id ]) = (anApproval ifNotNil: [ anApproval id ]) ifTrue: [ ^ self ].
	approval := anApproval.
	approvalArea removeAll.
	approval ifNotNil: [ approvalArea add: (self instantiate: PharoRelayApprovalPresenter on: approval) height: 150 ]
]

{ #category : 'updating' }
PharoRelayChatPresenter >> showMessages: messages [
	"Follow the end of the text, unless the user has scrolled up to read."

	| pane offset wasAtEnd |
	transcript adapter ifNil: [ ^ self ].
	pane := transcript adapter widget scrollPane.
	offset := pane scroller offset.
	wasAtEnd := offset y + pane height + 20 >= pane textArea height.
	transcript text: (chatText textOf: messages).
	wasAtEnd ifTrue: [ pane scrollToEndOfText ] ifFalse: [ pane scroller offset: offset ]
]

{ #category : 'accessing' }
PharoRelayChatPresenter >> topic [

	^ topic
]

{ #category : 'accessing' }
PharoRelayChatPresenter >> topic: aTopic [

	topic == aTopic ifTrue: [ ^ self ].
	topic := aTopic.
	composer topic: aTopic.
	transcript text: ''.
	self showApproval: nil.
	self update.
	self follow
]

{ #category : 'updating' }
PharoRelayChatPresenter >> update [

	heading label: (topic ifNil: [ 'Select a topic, or make one.' ] ifNotNil: [ topic title , ' (' , topic agentName , ')' ]).
	webButton enabled: topic isNotNil.
	stopButton enabled: (topic isNotNil and: [ topic isWorking ]).
	self showApproval: (topic ifNotNil: [ topic approvals at: 1 ifAbsent: [ nil ] ]).
	self showMessages: (topic ifNil: [ #(  ) ] ifNotNil: [ topic messages ])
]
