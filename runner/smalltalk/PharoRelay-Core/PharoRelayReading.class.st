"
I am what the runner last read of one package, so that it need only be sent what has changed since.

I keep a mark of each class and method: all that decides its code, with a pointer into the source files in place of its text. Marks are taken from the code itself at every request, since Pharo does not announce every change.
"
Class {
	#name : 'PharoRelayReading',
	#superclass : 'Object',
	#instVars : [
		'id',
		'marks'
	],
	#classInstVars : [
		'latest'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'reading' }
PharoRelayReading class >> changesIn: package since: readingId [
	"Answer all of the package, unless readingId names its latest reading."

	| name definitions marks last isKnown before differing current |
	name := package name asString.
	definitions := self definitionsIn: package.
	marks := self marksOf: definitions.
	last := self latest at: name ifAbsent: [ nil ].
	isKnown := last notNil and: [ last id = readingId ].
	before := isKnown ifTrue: [ last marks ] ifFalse: [ #(  ) ].
	"Most marks are where they were, and comparing them in place is much cheaper than hashing them."
	differing := (1 to: (marks size max: before size)) reject: [ :index |
		             (marks at: index ifAbsent: [ nil ]) = (before at: index ifAbsent: [ nil ]) ].
	current := (isKnown ifTrue: [ differing isEmpty ] ifFalse: [ last notNil and: [ last marks = marks ] ])
		           ifTrue: [ last ]
		           ifFalse: [ self new setMarks: marks ].
	self latest at: name put: current.
	^ {
		  'id' -> current id.
		  'isWhole' -> isKnown not.
		  'removed' -> ((self select: differing in: before missingFrom: marks) collect: [ :index | (before at: index) first: 3 ]).
		  'added' -> ((self select: differing in: marks missingFrom: before) collect: [ :index | PharoRelayReader codeOf: (definitions at: index) ]) } asDictionary
]

{ #category : 'private' }
PharoRelayReading class >> definitionsIn: package [
	"Pharo can go on listing a class in a package that it has left, so each is asked where it is."

	| classes |
	classes := package definedClasses asIdentitySet asArray select: [ :each | each isObsolete not and: [ each package == package ] ].
	^ classes , (classes flatCollect: [ :each | (PharoRelayReader methodsOf: each) reject: [ :method | method isExtension ] ])
	  , package extensionMethods asArray
]

{ #category : 'reading' }
PharoRelayReading class >> is: package asAt: readingId [
	"Nil stands for no package, and for the reading that found none."

	package ifNil: [ ^ readingId isNil ].
	^ self latest
		  at: package name asString
		  ifPresent: [ :last | last id = readingId and: [ last marks = (self marksOf: (self definitionsIn: package)) ] ]
		  ifAbsent: [ false ]
]

{ #category : 'private' }
PharoRelayReading class >> latest [

	^ latest ifNil: [ latest := Dictionary new ]
]

{ #category : 'private' }
PharoRelayReading class >> markOfClass: class [

	| written |
	written := [ :variables | variables collect: [ :each | each definitionString ] as: Array ].
	^ {
		  class name.
		  false.
		  nil.
		  class isTrait.
		  (class superclass ifNotNil: [ :superclass | superclass name ]).
		  class mcType.
		  class traitCompositionString.
		  class classSide traitCompositionString.
		  (written value: class localSlots).
		  (written value: class classSide localSlots).
		  (written value: class classVariables).
		  class sharedPoolNames asArray.
		  class packageTag name.
		  class commentSourcePointer }
]

{ #category : 'private' }
PharoRelayReading class >> markOfMethod: method protocol: protocolName [
	"The source files are only appended to, so a pointer stands for one text."

	| owner pointer |
	owner := method methodClass.
	pointer := method sourcePointer.
	^ {
		  owner instanceSide name.
		  owner isMeta.
		  method selector.
		  protocolName.
		  ((pointer = 0 or: [ method hasProperty: #source ]) ifTrue: [ method sourceCode ] ifFalse: [ pointer ]) }
]

{ #category : 'private' }
PharoRelayReading class >> marksOf: definitions [
	"A mark starts with the class's name, whether it is of the class side, and the selector."

	| owner protocolNames |
	^ definitions collect: [ :each |
		  each isBehavior
			  ifTrue: [ self markOfClass: each ]
			  ifFalse: [
				  each methodClass == owner ifFalse: [
					  owner := each methodClass.
					  protocolNames := self protocolNamesIn: owner ].
				  self markOfMethod: each protocol: (protocolNames at: each selector ifAbsent: [ nil ]) ] ]
]

{ #category : 'private' }
PharoRelayReading class >> protocolNamesIn: class [
	"By selector. Asking each method would search the class's protocols once for every method."

	| names |
	names := IdentityDictionary new: class methodDict size.
	class protocols reverseDo: [ :protocol | protocol methodSelectors do: [ :selector | names at: selector put: protocol name ] ].
	^ names
]

{ #category : 'private' }
PharoRelayReading class >> select: indexes in: someMarks missingFrom: others [
	"Answer those of the indexes whose mark is at none of them in the others."

	| otherMarks |
	otherMarks := indexes collect: [ :index | others at: index ifAbsent: [ nil ] ] as: Set.
	^ indexes select: [ :index | index <= someMarks size and: [ (otherMarks includes: (someMarks at: index)) not ] ]
]

{ #category : 'accessing' }
PharoRelayReading >> id [

	^ id
]

{ #category : 'accessing' }
PharoRelayReading >> marks [

	^ marks
]

{ #category : 'initialization' }
PharoRelayReading >> setMarks: anArray [
	"A counter would give the same id twice, once the image had gone back to a save."

	id := UUID new asString.
	marks := anArray
]
