"
I read an object's slots: its variables, then its elements. Slots are numbered from 0.

Reading must have no effect, so I go through the VM's mirror primitives and ask only classes for their names and layouts. The only objects that I print are the kernel's own literals.
"
Class {
	#name : 'PharoRelayMirror',
	#superclass : 'Object',
	#instVars : [
		'object',
		'objectClass',
		'variables',
		'elements'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'instance creation' }
PharoRelayMirror class >> on: anObject [

	^ self new setObject: anObject
]

{ #category : 'private' }
PharoRelayMirror >> collectionElements [
	"Nil unless my object keeps its elements in an array of its own."

	(self is: OrderedCollection) ifTrue: [
		^ (self field: #array) ifNotNil: [ :array | array copyFrom: (self field: #firstIndex) to: (self field: #lastIndex) ] ].
	(self is: HashedCollection) ifTrue: [
		^ (self field: #array) ifNotNil: [ :array | array reject: [ :each | each == nil ] ] ].
	^ nil
]

{ #category : 'private' }
PharoRelayMirror >> elementAt: position [

	| element |
	element := PharoRelayMirror on: (elements
			            ifNil: [ MirrorPrimitives indexableFieldOf: object at: position ]
			            ifNotNil: [ elements at: position ]).
	((self is: Dictionary) and: [ element is: Association ]) ifFalse: [ ^ position printString -> element ].
	^ (PharoRelayMirror on: (element field: #key)) text -> (PharoRelayMirror on: (element field: #value))
]

{ #category : 'private' }
PharoRelayMirror >> elementCount [
	"Compiled code refuses to be indexed among its literals."

	elements ifNotNil: [ ^ elements size ].
	(self isLiteralValue or: [ self is: CompiledCode ]) ifTrue: [ ^ 0 ].
	^ MirrorPrimitives indexableSizeOf: object
]

{ #category : 'private' }
PharoRelayMirror >> field: aSymbol [

	^ MirrorPrimitives fixedFieldOf: object at: (variables detect: [ :each | each name = aSymbol ]) index
]

{ #category : 'testing' }
PharoRelayMirror >> is: aClass [

	^ objectClass includesBehavior: aClass
]

{ #category : 'testing' }
PharoRelayMirror >> isLiteralValue [

	^ { UndefinedObject. True. False. SmallInteger. LargePositiveInteger. LargeNegativeInteger. SmallFloat64. BoxedFloat64.
	  Character. ByteString. WideString. ByteSymbol. WideSymbol } identityIncludes: objectClass
]

{ #category : 'accessing' }
PharoRelayMirror >> object [

	^ object
]

{ #category : 'reading' }
PharoRelayMirror >> pageFrom: offset count: count [

	| slots |
	slots := (offset to: (offset + count min: self slotCount) - 1) collect: [ :index |
		         | slot |
		         slot := self slotAt: index.
		         slot value summary
			         at: 'index' put: index;
			         at: 'name' put: slot key;
			         at: 'kind' put: (index < variables size ifTrue: [ 'named' ] ifFalse: [ 'element' ]);
			         yourself ].
	^ self summary
		  at: 'slots' put: slots;
		  yourself
]

{ #category : 'initialization' }
PharoRelayMirror >> setObject: anObject [

	object := anObject.
	objectClass := MirrorPrimitives classOf: anObject.
	variables := objectClass allSlots select: [ :each | each isKindOf: IndexedSlot ].
	elements := self collectionElements
]

{ #category : 'reading' }
PharoRelayMirror >> slotAt: index [
	"Answer the slot's name, associated with a mirror on its value."

	| variable |
	index < variables size ifFalse: [ ^ self elementAt: index - variables size + 1 ].
	variable := variables at: index + 1.
	^ variable name -> (PharoRelayMirror on: (MirrorPrimitives fixedFieldOf: object at: variable index))
]

{ #category : 'reading' }
PharoRelayMirror >> slotCount [

	^ variables size + self elementCount
]

{ #category : 'reading' }
PharoRelayMirror >> summary [

	^ { 'className' -> objectClass name. 'text' -> self text. 'size' -> self slotCount } asDictionary
]

{ #category : 'reading' }
PharoRelayMirror >> text [

	self isLiteralValue ifTrue: [ ^ object printStringLimitedTo: 200 ].
	(self is: ClassDescription) ifTrue: [ ^ object name ].
	^ (objectClass name first isVowel ifTrue: [ 'an ' ] ifFalse: [ 'a ' ]) , objectClass name
]
