"
My value is nil in the user's code. In code that an agent started, it is the id of the agent's topic, or the kind of author where there is no topic. A forked process inherits it, unlike PharoRelayAuthor.

This keeps an agent from steering others by accident or habit. It is no sandbox, since any code can set me.
"
Class {
	#name : 'PharoRelayCaller',
	#superclass : 'DynamicVariable',
	#classInstVars : [
		'session'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'testing' }
PharoRelayCaller class >> isInheritable [

	^ true
]

{ #category : 'testing' }
PharoRelayCaller class >> isNewLaunch [
	"Answer whether the runner has asked nothing of this launch yet."

	^ session ~~ Smalltalk session
]

{ #category : 'evaluating' }
PharoRelayCaller class >> of: request during: aBlock [

	| tag author |
	session := Smalltalk session.
	tag := request at: 'author' ifAbsent: [ '' ].
	author := (tag beginsWith: '{') ifTrue: [ STONJSON fromString: tag ] ifFalse: [ Dictionary new ].
	^ self value: (author at: 'id' ifAbsent: [ author at: 'kind' ifAbsent: [ nil ] ]) during: aBlock
]

{ #category : 'inheriting' }
PharoRelayCaller >> installValue: topic intoForked: process from: owner [
	"If an agent saves the image, the next launch starts up inside its code. The UI and the servers of that launch are the user's."

	super installValue: (self class isNewLaunch ifFalse: [ topic ]) intoForked: process from: owner
]
