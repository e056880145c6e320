"
I am one item of a topic's transcript, as plain text.
"
Class {
	#name : 'PharoRelayMessage',
	#superclass : 'Object',
	#instVars : [
		'state'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'updating' }
PharoRelayMessage >> differsFrom: aDictionary [

	^ state ~= aDictionary
]

{ #category : 'accessing' }
PharoRelayMessage >> id [

	^ state at: 'id'
]

{ #category : 'inspecting' }
PharoRelayMessage >> inspectionText: aBuilder [

	<inspectorPresentationOrder: 1 title: 'Text'>
	^ aBuilder newText
		  text: self text;
		  beNotEditable;
		  yourself
]

{ #category : 'testing' }
PharoRelayMessage >> isOpen [
	"Whether I may still change, as text does while it streams."

	^ state at: 'isOpen' ifAbsent: [ false ]
]

{ #category : 'accessing' }
PharoRelayMessage >> kind [
	"Such as #human, #agent, #thought, #tool, #approval or #turnEnd."

	^ (state at: 'kind') asSymbol
]

{ #category : 'printing' }
PharoRelayMessage >> printOn: aStream [

	super printOn: aStream.
	aStream << ' (' << self sender << ': ' << self summary << ')'
]

{ #category : 'accessing' }
PharoRelayMessage >> sender [
	"One of #human, #agent and #system."

	^ (state at: 'sender') asSymbol
]

{ #category : 'accessing' }
PharoRelayMessage >> summary [

	^ ' ' join: (self text contractTo: 80) lines
]

{ #category : 'accessing' }
PharoRelayMessage >> text [

	^ state at: 'text'
]

{ #category : 'updating' }
PharoRelayMessage >> updateFrom: aDictionary [

	state := aDictionary
]
