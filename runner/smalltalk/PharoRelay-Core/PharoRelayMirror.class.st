"
I read an object's slots: its variables, then its elements. Slots are numbered from 0. An element is named by its key in a dictionary, and otherwise by its position.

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
	"Answer each element's position or key, associated with it. Answer nil if the elements are just my object's indexed fields."

	self isKeyed ifTrue: [ ^ self entries ].
	(self is: Set) ifTrue: [ ^ self numbered: self setElements ].
	(self is: Heap) ifTrue: [ ^ self numbered: (self contentsOf: #array from: 1 to: (self field: #tally)) ].
	(self is: OrderedCollection) ifTrue: [
		| all |
		all := self numbered: (self contentsOf: #array from: (self field: #firstIndex) to: (self field: #lastIndex)).
		^ (self is: WeakOrderedCollection) ifTrue: [ self withoutEmpty: all ] ifFalse: [ all ] ].
	^ objectClass isWeak ifTrue: [ self withoutEmpty: (self numbered: self indexedFields) ]
]

{ #category : 'private' }
PharoRelayMirror >> contentsOf: aSymbol [
	"The indexed fields of the array in a variable. There are none before it is initialized."

	^ (self mirrorOf: aSymbol) indexedFields
]

{ #category : 'private' }
PharoRelayMirror >> contentsOf: aSymbol from: first to: last [

	^ (first isInteger and: [ last isInteger ])
		  ifTrue: [ (self contentsOf: aSymbol) copyFrom: first to: last ]
		  ifFalse: [ #(  ) ]
]

{ #category : 'private' }
PharoRelayMirror >> elementAt: position [

	| element |
	element := elements
		           ifNil: [ position -> (MirrorPrimitives indexableFieldOf: object at: position) ]
		           ifNotNil: [ elements at: position ].
	^ (PharoRelayMirror on: element key) text -> (PharoRelayMirror on: element value)
]

{ #category : 'private' }
PharoRelayMirror >> elementCount [
	"Compiled code refuses to be indexed among its literals."

	elements ifNotNil: [ ^ elements size ].
	(self isLiteralValue or: [ self is: CompiledCode ]) ifTrue: [ ^ 0 ].
	^ MirrorPrimitives indexableSizeOf: object
]

{ #category : 'dictionaries' }
PharoRelayMirror >> entries [
	"Answer my object's keys, each associated with its value. A bag's values are its counts."

	(self is: MethodDictionary) ifTrue: [ ^ (self pair: self indexedFields with: (self contentsOf: #array)) reject: [ :each | nil == each key ] ].
	(self is: Dictionary) ifTrue: [ ^ self hashedEntries ].
	(self is: OrderedDictionary) ifTrue: [ ^ self orderedEntries ].
	(self is: Bag) ifTrue: [ ^ (self mirrorOf: #contents) entries ].
	(self is: SmallDictionary) ifFalse: [ ^ #(  ) ].
	^ self pair: (self contentsOf: #keys from: 1 to: (self field: #size)) with: (self contentsOf: #values)
]

{ #category : 'private' }
PharoRelayMirror >> field: aSymbol [

	^ MirrorPrimitives fixedFieldOf: object at: (variables detect: [ :each | each name = aSymbol ]) index
]

{ #category : 'dictionaries' }
PharoRelayMirror >> hashedEntries [
	"An entry is an association or a variable. Both keep the key in their first field."

	^ Array streamContents: [ :found |
		  (self contentsOf: #array) do: [ :each |
			  each ifNotNil: [
				  | entry key |
				  entry := PharoRelayMirror on: each.
				  key := MirrorPrimitives fixedFieldOf: each at: 1.
				  (entry is: WeakValueAssociation)
					  ifTrue: [ entry indexedFields first ifNotNil: [ :value | found nextPut: (Association key: key value: (self unwrapped: value)) ] ]
					  ifFalse: [ found nextPut: (Association key: key value: (entry field: #value)) ] ] ] ]
]

{ #category : 'private' }
PharoRelayMirror >> indexedFields [

	objectClass isVariable ifFalse: [ ^ #(  ) ].
	^ (1 to: (MirrorPrimitives indexableSizeOf: object)) collect: [ :index | MirrorPrimitives indexableFieldOf: object at: index ]
]

{ #category : 'testing' }
PharoRelayMirror >> is: aClass [

	^ objectClass includesBehavior: aClass
]

{ #category : 'testing' }
PharoRelayMirror >> isKeyed [

	^ { Dictionary. OrderedDictionary. SmallDictionary. Bag } anySatisfy: [ :each | self is: each ]
]

{ #category : 'testing' }
PharoRelayMirror >> isLiteralValue [

	^ { UndefinedObject. True. False. SmallInteger. LargePositiveInteger. LargeNegativeInteger. SmallFloat64. BoxedFloat64.
	  Character. ByteString. WideString. ByteSymbol. WideSymbol } identityIncludes: objectClass
]

{ #category : 'private' }
PharoRelayMirror >> mirrorOf: aSymbol [

	^ PharoRelayMirror on: (self field: aSymbol)
]

{ #category : 'private' }
PharoRelayMirror >> numbered: objects [

	^ objects withIndexCollect: [ :each :position | position -> each ]
]

{ #category : 'accessing' }
PharoRelayMirror >> object [

	^ object
]

{ #category : 'dictionaries' }
PharoRelayMirror >> orderedEntries [

	| entries byKey |
	entries := (self mirrorOf: #dictionary) entries.
	byKey := IdentityDictionary new: entries size.
	entries do: [ :each | byKey at: each key put: each ].
	^ (self contentsOf: #orderedKeys from: 1 to: entries size) collect: [ :key | byKey at: key ]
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

{ #category : 'dictionaries' }
PharoRelayMirror >> pair: keys with: values [

	^ keys withIndexCollect: [ :key :index | Association key: key value: (values at: index) ]
]

{ #category : 'private' }
PharoRelayMirror >> setElements [
	"A weak set marks its free places with a flag, and has nil where an element was collected."

	| flag |
	flag := (self is: WeakSet) ifTrue: [ self field: #flag ].
	^ (self contentsOf: #array)
		  reject: [ :each | nil == each or: [ flag == each ] ]
		  thenCollect: [ :each | self unwrapped: each ]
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

{ #category : 'private' }
PharoRelayMirror >> unwrapped: element [
	"Collections wrap what they would take for a free place, such as nil."

	^ (MirrorPrimitives classOf: element) == CollectionElement
		  ifTrue: [ element enclosedElement ]
		  ifFalse: [ element ]
]

{ #category : 'private' }
PharoRelayMirror >> withoutEmpty: numbered [

	^ numbered reject: [ :each | nil == each value ]
]
