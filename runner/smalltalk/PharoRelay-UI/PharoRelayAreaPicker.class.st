"
I dim Pharo's window while the user drags over an area of it, and hand on a picture of that area. A plain click or any key cancels.
"
Class {
	#name : 'PharoRelayAreaPicker',
	#superclass : 'Morph',
	#instVars : [
		'start',
		'area',
		'action'
	],
	#category : 'PharoRelay-UI',
	#package : 'PharoRelay-UI'
}

{ #category : 'drawing' }
PharoRelayAreaPicker >> drawOn: aCanvas [

	super drawOn: aCanvas.
	area ifNotNil: [ aCanvas frameRectangle: area width: 2 color: Color orange ]
]

{ #category : 'events' }
PharoRelayAreaPicker >> handlesKeyboard: anEvent [

	^ true
]

{ #category : 'events' }
PharoRelayAreaPicker >> handlesMouseDown: anEvent [

	^ true
]

{ #category : 'events' }
PharoRelayAreaPicker >> keyDown: anEvent [

	self delete
]

{ #category : 'drawing' }
PharoRelayAreaPicker >> morphicLayerNumber [
	"In front of the menu bar and of every window."

	^ 1
]

{ #category : 'events' }
PharoRelayAreaPicker >> mouseDown: anEvent [

	start := anEvent position
]

{ #category : 'events' }
PharoRelayAreaPicker >> mouseMove: anEvent [

	start ifNil: [ ^ self ].
	area := (Rectangle encompassing: { start. anEvent position }) truncated intersect: self bounds.
	self changed
]

{ #category : 'events' }
PharoRelayAreaPicker >> mouseUp: anEvent [

	| world |
	world := self world ifNil: [ ^ self ].
	self mouseMove: anEvent.
	self delete.
	(area isNotNil and: [ area extent > (3 @ 3) ]) ifTrue: [ action value: (world imageFormForRectangle: area) ]
]

{ #category : 'picking' }
PharoRelayAreaPicker >> pickIn: aWorld then: aBlock [

	action := aBlock.
	self color: (Color black alpha: 0.2); bounds: aWorld bounds.
	aWorld addMorphFront: self.
	self takeKeyboardFocus
]
