"
I am a request or a question that waits for a person. Code that an agent evaluates cannot answer me.
"
Class {
	#name : 'PharoRelayApproval',
	#superclass : 'Object',
	#instVars : [
		'topic',
		'state'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'instance creation' }
PharoRelayApproval class >> in: aTopic from: aDictionary [

	^ self new setTopic: aTopic state: aDictionary
]

{ #category : 'answering' }
PharoRelayApproval >> allow [

	self answerOfKind: 'allow_once'
]

{ #category : 'answering' }
PharoRelayApproval >> answer: anOptionIdOrDictionary [
	"A Dictionary fills in the form of a question."

	topic remember: (topic call: 'topics.answer' with: { 'approval' -> self id. 'answer' -> anOptionIdOrDictionary })
]

{ #category : 'private' }
PharoRelayApproval >> answerOfKind: kind [

	(state at: 'options')
		detect: [ :each | (each at: 'kind') = kind ]
		ifFound: [ :option | self answer: (option at: 'id') ]
		ifNone: [ PharoRelayError code: 'invalid' signal: 'This approval has no such option. Send answer: with an id from options.' ]
]

{ #category : 'answering' }
PharoRelayApproval >> deny [

	self answerOfKind: 'reject_once'
]

{ #category : 'accessing' }
PharoRelayApproval >> detail [

	^ state at: 'detail' ifAbsent: [ '' ]
]

{ #category : 'accessing' }
PharoRelayApproval >> id [

	^ state at: 'id'
]

{ #category : 'inspecting' }
PharoRelayApproval >> inspectionDetail: aBuilder [

	<inspectorPresentationOrder: 1 title: 'Detail'>
	^ aBuilder newText
		  text: self detail;
		  beNotEditable;
		  yourself
]

{ #category : 'inspecting' }
PharoRelayApproval >> inspectionOptions: aBuilder [

	<inspectorPresentationOrder: 2 title: 'Options'>
	^ aBuilder newList
		  items: self options;
		  display: [ :each | each key , ': ' , each value ];
		  yourself
]

{ #category : 'testing' }
PharoRelayApproval >> isQuestion [

	^ state at: 'isQuestion' ifAbsent: [ false ]
]

{ #category : 'accessing' }
PharoRelayApproval >> options [
	"Associations from an option's id to its label."

	^ (state at: 'options') collect: [ :each | (each at: 'id') -> (each at: 'label') ]
]

{ #category : 'printing' }
PharoRelayApproval >> printOn: aStream [

	super printOn: aStream.
	aStream << ' (' << self title << ')'
]

{ #category : 'initialization' }
PharoRelayApproval >> setTopic: aTopic state: aDictionary [

	topic := aTopic.
	state := aDictionary
]

{ #category : 'accessing' }
PharoRelayApproval >> title [

	^ state at: 'title'
]

{ #category : 'accessing' }
PharoRelayApproval >> topic [

	^ topic
]
