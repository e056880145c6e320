"
I read one context of a suspended process for the debugger. None of the user's code runs.
"
Class {
	#name : 'PharoRelayFrame',
	#superclass : 'Object',
	#instVars : [
		'context',
		'method'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'instance creation' }
PharoRelayFrame class >> on: aContext [

	^ self new setContext: aContext
]

{ #category : 'accessing' }
PharoRelayFrame >> currentMethod [
	"My method as its class now has it, or nil if it was removed."

	^ method isDoIt ifTrue: [ method ] ifFalse: [ method methodClass compiledMethodAt: method selector ifAbsent: [ nil ] ]
]

{ #category : 'accessing' }
PharoRelayFrame >> home [

	^ context activeHome ifNil: [ Error signal: 'The method of this block has returned, so it cannot start again. Choose a frame further out.' ]
]

{ #category : 'testing' }
PharoRelayFrame >> isOutdated [
	"A breakpoint replaces a method, and leaves its source as it was."

	| current |
	current := self currentMethod.
	^ current ~~ method and: [ current isNil or: [ current sourceCode ~= method sourceCode ] ]
]

{ #category : 'reading' }
PharoRelayFrame >> reportMarking: range keptAs: handle [
	"The source comes in three parts, since the runner counts characters in another way."

	| source from to variables |
	source := method sourceCode.
	from := range first - 1 min: source size max: 0.
	to := range last min: source size max: from.
	variables := self variables.
	PharoRelayObjects current keep: (variables collect: [ :each | each third ]) as: handle.
	^ self summary
		  at: 'ref' put: (method isDoIt ifFalse: [
				   { 'className' -> method origin instanceSide name. 'classSide' -> method origin isClassSide. 'selector' -> method selector } asDictionary ]);
		  at: 'parts' put: { source first: from. source copyFrom: from + 1 to: to. source allButFirst: to };
		  at: 'outdated' put: self isOutdated;
		  at: 'variables' put: (variables collect: [ :each |
				   {
					   'kind' -> each first.
					   'name' -> each second.
					   'className' -> (MirrorPrimitives classOf: each third) name.
					   'text' -> (PharoRelayStack textOf: each third) } asDictionary ]);
		  yourself
]

{ #category : 'initialization' }
PharoRelayFrame >> setContext: aContext [

	context := aContext.
	method := aContext homeMethod
]

{ #category : 'reading' }
PharoRelayFrame >> summary [

	^ {
		  'class' -> (method methodClass ifNil: [ UndefinedObject ]) name.
		  'selector' -> (method isDoIt ifTrue: [ 'DoIt' ] ifFalse: [ method selector ]).
		  'inBlock' -> context isBlockContext } asDictionary
]

{ #category : 'private' }
PharoRelayFrame >> variables [
	"Answer the kind, name and value of each. A temporary that a block does not use may be gone with its method."

	| receiver |
	receiver := context receiver.
	^ Array streamContents: [ :variables |
		  variables nextPut: { 'self'. 'self'. receiver }.
		  context tempNames do: [ :name |
			  [ variables nextPut: { 'temporary'. name. context tempNamed: name } ] on: Error do: [ :gone | gone return ] ].
		  (MirrorPrimitives classOf: receiver) allSlots do: [ :slot |
			  (slot isKindOf: IndexedSlot) ifTrue: [
				  variables nextPut: { 'instance'. slot name. MirrorPrimitives fixedFieldOf: receiver at: slot index } ] ] ]
]
