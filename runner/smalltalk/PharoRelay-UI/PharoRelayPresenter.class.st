"
I am a part of the pharo-relay window. A call to the runner blocks its process, so I make each in the background, and come back to the UI process with the outcome.
"
Class {
	#name : 'PharoRelayPresenter',
	#superclass : 'SpPresenter',
	#category : 'PharoRelay-UI',
	#package : 'PharoRelay-UI'
}

{ #category : 'calling' }
PharoRelayPresenter >> call: aBlock [

	self call: aBlock then: [  ]
]

{ #category : 'calling' }
PharoRelayPresenter >> call: aBlock then: successBlock [

	self call: aBlock then: successBlock ifFailed: [  ]
]

{ #category : 'calling' }
PharoRelayPresenter >> call: aBlock then: successBlock ifFailed: failureBlock [

	self showProblem: ''.
	[
	[
	| result |
	result := aBlock value.
	self defer: [ successBlock cull: result ] ]
		on: Error
		do: [ :error |
			| reason |
			reason := error messageText ifNil: [ error description ].
			self defer: [
				self showProblem: reason.
				failureBlock value ] ] ] forkAt: Processor userBackgroundPriority named: 'pharo-relay window'
]

{ #category : 'widgets' }
PharoRelayPresenter >> newButton: label action: aBlock [

	^ self newButton
		  label: label;
		  action: aBlock;
		  yourself
]

{ #category : 'calling' }
PharoRelayPresenter >> showProblem: aString [

	self owner showProblem: aString
]
