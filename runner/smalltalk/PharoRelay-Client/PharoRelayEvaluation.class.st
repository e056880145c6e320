"
I am code that the built-in agent evaluated, and the way to the very object that it gave.
"
Class {
	#name : 'PharoRelayEvaluation',
	#superclass : 'Object',
	#instVars : [
		'state'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'instance creation' }
PharoRelayEvaluation class >> from: aDictionary [

	^ self new setState: aDictionary
]

{ #category : 'inspecting' }
PharoRelayEvaluation >> inspectionOutput: aBuilder [

	<inspectorPresentationOrder: 2 title: 'Output'>
	^ aBuilder newText
		  text: self output;
		  beNotEditable;
		  yourself
]

{ #category : 'inspecting' }
PharoRelayEvaluation >> inspectionResult: aBuilder [

	<inspectorPresentationOrder: 3 title: 'Result'>
	^ aBuilder newList
		  items: { self result };
		  display: [ :each | each printString ];
		  yourself
]

{ #category : 'inspecting' }
PharoRelayEvaluation >> inspectionSource: aBuilder [

	<inspectorPresentationOrder: 1 title: 'Source'>
	^ aBuilder newText
		  text: self source;
		  beNotEditable;
		  yourself
]

{ #category : 'accessing' }
PharoRelayEvaluation >> output [
	"The text that the agent got."

	^ state at: 'output'
]

{ #category : 'printing' }
PharoRelayEvaluation >> printOn: aStream [

	super printOn: aStream.
	aStream << ' (' << (self source contractTo: 60) << ')'
]

{ #category : 'accessing' }
PharoRelayEvaluation >> result [

	| handle reply |
	handle := state at: 'handle' ifAbsent: [ PharoRelayError code: 'notFound' signal: 'This evaluation has no result. ' , self output ].
	reply := PharoRelayObjects current find: { 'handle' -> handle. 'path' -> #(  ) } asDictionary do: [ :mirror | mirror object ].
	^ reply at: 'found' ifAbsent: [
		  PharoRelayError code: 'notFound' signal: 'That object is not here. An image keeps only its own latest results, until it quits.' ]
]

{ #category : 'initialization' }
PharoRelayEvaluation >> setState: aDictionary [

	state := aDictionary
]

{ #category : 'accessing' }
PharoRelayEvaluation >> source [

	^ state at: 'source'
]
