"
I show what an agent asks to do, with a button for each answer.
"
Class {
	#name : 'PharoRelayApprovalPresenter',
	#superclass : 'PharoRelayPresenter',
	#instVars : [
		'approval',
		'request',
		'buttons',
		'shownAt'
	],
	#category : 'PharoRelay-UI',
	#package : 'PharoRelay-UI'
}

{ #category : 'actions' }
PharoRelayApprovalPresenter >> answer: optionId [
	"A click that comes as I appear was meant for the approval before me."

	DateAndTime now - shownAt < 500 milliSeconds ifTrue: [ ^ self ].
	buttons do: [ :each | each disable ].
	self call: [ approval answer: optionId ] then: [  ] ifFailed: [ buttons do: [ :each | each enable ] ]
]

{ #category : 'layout' }
PharoRelayApprovalPresenter >> defaultLayout [

	| row |
	row := SpBoxLayout newLeftToRight spacing: 4; yourself.
	buttons do: [ :each | row add: each ].
	^ SpBoxLayout newTopToBottom
		  spacing: 4;
		  add: (self newLabel label: 'Waiting for your answer:'; yourself) expand: false;
		  add: request;
		  add: row height: self class buttonHeight;
		  yourself
]

{ #category : 'initialization' }
PharoRelayApprovalPresenter >> initializePresenters [

	shownAt := DateAndTime now.
	request := self newText.
	request
		beNotEditable;
		text: (approval title , String cr , approval detail) withInternalLineEndings.
	buttons := approval isQuestion
		           ifTrue: [ { self newButton: 'Answer in the web app' action: [ self owner openInWebApp ] } ]
		           ifFalse: [ approval options collect: [ :option | self newButton: option value action: [ self answer: option key ] ] ]
]

{ #category : 'initialization' }
PharoRelayApprovalPresenter >> setModelBeforeInitialization: anApproval [

	approval := anApproval
]
