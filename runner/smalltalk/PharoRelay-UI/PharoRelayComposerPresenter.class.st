"
I take a prompt. Code that is dropped on me becomes a mention, and a captured area of the screen becomes an attachment. Each topic has its own draft.
"
Class {
	#name : 'PharoRelayComposerPresenter',
	#superclass : 'PharoRelayPresenter',
	#instVars : [
		'topic',
		'input',
		'captureButton',
		'sendButton',
		'drafts',
		'captures',
		'captureCount'
	],
	#category : 'PharoRelay-UI',
	#package : 'PharoRelay-UI'
}

{ #category : 'private' }
PharoRelayComposerPresenter >> append: token [

	| text |
	text := input text asString.
	(text isEmpty or: [ text last isSeparator ]) ifFalse: [ text := text , ' ' ].
	text := text , token , ' '.
	input text: text; selectionInterval: (text size + 1 to: text size)
]

{ #category : 'actions' }
PharoRelayComposerPresenter >> attach: aForm [

	| name |
	captureCount := captureCount + 1.
	name := 'screen-' , captureCount printString , '.png'.
	captures at: name put: (ByteArray streamContents: [ :stream | PNGReadWriter putForm: aForm onStream: stream ]).
	self append: '[' , name , ']'
]

{ #category : 'actions' }
PharoRelayComposerPresenter >> capture [

	PharoRelayAreaPicker new pickIn: self currentWorld then: [ :form | self attach: form ]
]

{ #category : 'private' }
PharoRelayComposerPresenter >> codeIn: passenger [
	"The System Browser drags its selection's context. Spec's lists drag their items."

	| dragged |
	dragged := (passenger respondsTo: #dragContext) ifTrue: [ passenger dragContext selectedObjects ] ifFalse: [ passenger ].
	dragged isCollection ifFalse: [ dragged := { dragged } ].
	^ dragged asArray select: [ :each | each isBehavior or: [ each isCompiledMethod ] ]
]

{ #category : 'layout' }
PharoRelayComposerPresenter >> defaultLayout [

	^ SpBoxLayout newLeftToRight
		  spacing: 4;
		  add: input;
		  add: (SpBoxLayout newTopToBottom spacing: 4; add: captureButton expand: false; addLast: sendButton expand: false; yourself) width: 110;
		  yourself
]

{ #category : 'initialization' }
PharoRelayComposerPresenter >> initializePresenters [

	drafts := IdentityDictionary new.
	captures := Dictionary new.
	captureCount := 0.
	input := self newText.
	input
		placeholder: 'Write a prompt. Drag classes and methods here to mention them.';
		dropEnabled: true;
		wantsDrop: [ :transfer | (self codeIn: transfer passenger) isNotEmpty ];
		acceptDrop: [ :transfer | (self codeIn: transfer passenger) do: [ :each | self append: (PharoRelayTopic mentionOf: each) ] ];
		whenSubmitDo: [ self send ].
	captureButton := self newButton: 'Capture area' action: [ self capture ].
	sendButton := self newButton: 'Send' action: [ self send ].
	sendButton help: 'Send the prompt (Ctrl+S, or Cmd+S on macOS)'; disable
]

{ #category : 'private' }
PharoRelayComposerPresenter >> restore: text for: aTopic [
	"The user may have written more by now, or gone to another topic."

	aTopic == topic
		ifTrue: [ input text: text , input text asString ]
		ifFalse: [ drafts at: aTopic put: text , (drafts at: aTopic ifAbsent: [ '' ]) ]
]

{ #category : 'actions' }
PharoRelayComposerPresenter >> send [

	| target text attachments |
	target := topic.
	text := input text asString.
	(target isNil or: [ text trimBoth isEmpty ]) ifTrue: [ ^ self ].
	attachments := captures associations select: [ :each | text includesSubstring: '[' , each key , ']' ].
	input text: ''.
	self
		call: [ target send: text mentioning: #(  ) attaching: attachments ]
		then: [ attachments do: [ :each | captures removeKey: each key ifAbsent: [  ] ] ]
		ifFailed: [ self restore: text for: target ]
]

{ #category : 'accessing' }
PharoRelayComposerPresenter >> topic: aTopic [
	"What was written while no topic was selected goes to the next one."

	topic ifNotNil: [
		drafts at: topic put: input text asString.
		input text: '' ].
	topic := aTopic.
	sendButton enabled: topic isNotNil.
	input text: (drafts removeKey: topic ifAbsent: [ '' ]) , input text asString
]
