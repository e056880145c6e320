"
I stand in for the Transcript while requests run. I pass every message on to it, and copy the text to the output of the request that wrote it.

The Transcript announces nothing, and a headless one keeps nothing, so there is no other way to hear it.
"
Class {
	#name : 'PharoRelayTranscript',
	#superclass : 'ProtoObject',
	#instVars : [
		'original',
		'requests'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'installing' }
PharoRelayTranscript class >> installDuring: aBlock [
	"Requests overlap, so they share one instance, and the last to end removes it."

	| transcript |
	[
	transcript := Smalltalk globals at: #Transcript.
	transcript class == self ifFalse: [ transcript := self basicNew standInFor: transcript ].
	transcript beginRequest ] valueUnpreemptively.
	^ aBlock ensure: [ [ transcript endRequest ] valueUnpreemptively ]
]

{ #category : 'writing' }
PharoRelayTranscript >> << anObject [

	self nextPutAll: (String streamContents: [ :stream | stream << anObject ])
]

{ #category : 'installing' }
PharoRelayTranscript >> beginRequest [

	requests := requests + 1.
	Smalltalk globals at: #Transcript put: self
]

{ #category : 'writing' }
PharoRelayTranscript >> cr [

	original cr.
	self record: String cr
]

{ #category : 'writing' }
PharoRelayTranscript >> crShow: anObject [

	self cr; show: anObject
]

{ #category : 'forwarding' }
PharoRelayTranscript >> doesNotUnderstand: message [

	| result |
	result := message sendTo: original.
	^ result == original ifTrue: [ self ] ifFalse: [ result ]
]

{ #category : 'installing' }
PharoRelayTranscript >> endRequest [

	requests := requests - 1.
	(requests = 0 and: [ (Smalltalk globals at: #Transcript) == self ]) ifTrue: [ Smalltalk globals at: #Transcript put: original ]
]

{ #category : 'writing' }
PharoRelayTranscript >> newLine [

	original newLine.
	self record: String cr
]

{ #category : 'writing' }
PharoRelayTranscript >> nextPut: character [

	original nextPut: character.
	self record: character asString
]

{ #category : 'writing' }
PharoRelayTranscript >> nextPutAll: string [

	original nextPutAll: string.
	self record: string asString
]

{ #category : 'writing' }
PharoRelayTranscript >> print: anObject [

	self nextPutAll: anObject asString
]

{ #category : 'private' }
PharoRelayTranscript >> record: string [

	PharoRelayCurrentOutput value ifNotNil: [ :output | output record: string ]
]

{ #category : 'writing' }
PharoRelayTranscript >> show: anObject [

	| string |
	string := anObject asString.
	original show: string.
	self record: string
]

{ #category : 'writing' }
PharoRelayTranscript >> space [

	self nextPut: Character space
]

{ #category : 'installing' }
PharoRelayTranscript >> standInFor: aTranscript [

	original := aTranscript.
	requests := 0
]

{ #category : 'writing' }
PharoRelayTranscript >> tab [

	self nextPut: Character tab
]
