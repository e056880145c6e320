"
My value is nil in the user's code. In code that an agent started, it is the id of the agent's topic, or the kind of author where there is no topic. A forked process inherits it, unlike PharoRelayAuthor.

This keeps an agent from steering others by accident or habit. It is no sandbox, since any code can set me.
"
Class {
	#name : 'PharoRelayCaller',
	#superclass : 'DynamicVariable',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'testing' }
PharoRelayCaller class >> isInheritable [

	^ true
]

{ #category : 'evaluating' }
PharoRelayCaller class >> of: request during: aBlock [

	| tag author |
	tag := request at: 'author' ifAbsent: [ '' ].
	author := (tag beginsWith: '{') ifTrue: [ STONJSON fromString: tag ] ifFalse: [ Dictionary new ].
	^ self value: (author at: 'id' ifAbsent: [ author at: 'kind' ifAbsent: [ nil ] ]) during: aBlock
]
