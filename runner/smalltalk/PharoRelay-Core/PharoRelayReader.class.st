"
I answer classes and methods as plain data, exactly as the image has them. Pharo's Tonel writer garbles some methods, so the runner writes the Tonel itself.

I run none of the user's code, so I need no guard. At the server's priority, no edit can slip in while I read.
"
Class {
	#name : 'PharoRelayReader',
	#superclass : 'Object',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'operations' }
PharoRelayReader class >> areUnchanged: request [

	^ (request at: 'packages') with: (request at: 'since') collect: [ :name :id | PharoRelayReading is: (self packageNamed: name) asAt: id ]
]

{ #category : 'finding' }
PharoRelayReader class >> classNamed: name [

	^ Smalltalk globals at: name asSymbol ifPresent: [ :global | global isBehavior ifTrue: [ global ] ]
]

{ #category : 'describing' }
PharoRelayReader class >> codeAt: ref [

	^ (self find: ref) ifNotNil: [ :found | self codeOf: found ]
]

{ #category : 'describing' }
PharoRelayReader class >> codeOf: definition [

	^ definition isBehavior
		  ifTrue: [ self codeOfClass: definition ]
		  ifFalse: [ self codeOfMethod: definition ]
]

{ #category : 'describing' }
PharoRelayReader class >> codeOfClass: class [

	| definition strings |
	definition := class asClassDefinition.
	strings := [ :names | names collect: [ :each | each asString ] as: Array ].
	^ {
		  'kind' -> (class isTrait ifTrue: [ 'Trait' ] ifFalse: [ 'Class' ]).
		  'name' -> class name asString.
		  'superclass' -> (class isTrait ifTrue: [ '' ] ifFalse: [ definition superclassName asString ]).
		  'type' -> definition type asString.
		  'traits' -> definition traitCompositionString.
		  'classTraits' -> definition classTraitCompositionString.
		  'instVars' -> (strings value: definition instVarNames).
		  'classVars' -> (strings value: definition classVarNames).
		  'pools' -> (strings value: definition poolDictionaries).
		  'classInstVars' -> (strings value: definition classInstVarNames).
		  'package' -> definition packageName asString.
		  'tag' -> (definition tagName ifNil: [ '' ]) asString.
		  'comment' -> definition comment asString } asDictionary
]

{ #category : 'describing' }
PharoRelayReader class >> codeOfMethod: method [

	^ {
		  'className' -> method methodClass instanceSide name asString.
		  'classSide' -> method methodClass isMeta.
		  'selector' -> method selector asString.
		  'package' -> method package name asString.
		  'protocol' -> (method protocolName ifNil: [ Protocol unclassified ]) asString.
		  'source' -> method sourceCode } asDictionary
]

{ #category : 'finding' }
PharoRelayReader class >> find: ref [
	"Answer a class, a method that its class does not get from a trait, or nil."

	| selector |
	selector := (ref at: 'selector' ifAbsent: [ ^ self classNamed: (ref at: 'className') ]) asSymbol.
	^ (self ownerOf: ref) ifNotNil: [ :owner | (owner includesLocalSelector: selector) ifTrue: [ owner >> selector ] ]
]

{ #category : 'finding' }
PharoRelayReader class >> methodsOf: class [

	^ class localMethods asArray , class classSide localMethods asArray
]

{ #category : 'finding' }
PharoRelayReader class >> ownerOf: ref [

	^ (self classNamed: (ref at: 'className')) ifNotNil: [ :class |
		  (ref at: 'classSide')
			  ifTrue: [ class classSide ]
			  ifFalse: [ class ] ]
]

{ #category : 'finding' }
PharoRelayReader class >> packageNamed: name [
	"Pharo's own lookup ignores case, which a folder's name does not."

	^ Smalltalk globals organization packageNamed: name ifPresent: [ :package | package name asString = name ifTrue: [ package ] ]
]

{ #category : 'operations' }
PharoRelayReader class >> readChanges: request [

	^ (self packageNamed: (request at: 'package')) ifNotNil: [ :package | PharoRelayReading changesIn: package since: (request at: 'since') ]
]

{ #category : 'operations' }
PharoRelayReader class >> readClass: request [
	"The methods include other packages' extensions."

	^ (self classNamed: (request at: 'className')) ifNil: [ #(  ) ] ifNotNil: [ :class |
		  { self codeOfClass: class } , ((self methodsOf: class) collect: [ :each | self codeOfMethod: each ]) ]
]

{ #category : 'operations' }
PharoRelayReader class >> readClasses: request [
	"Each class's and trait's name, superclass and package."

	^ Smalltalk globals allClassesAndTraits asArray collect: [ :each |
		  {
			  each name.
			  ((each isTrait or: [ each superclass isNil ]) ifTrue: [ '' ] ifFalse: [ each superclass name ]).
			  each package name } ]
]

{ #category : 'operations' }
PharoRelayReader class >> readDefinitions: request [

	^ (request at: 'refs') collect: [ :each | self codeAt: each ]
]

{ #category : 'operations' }
PharoRelayReader class >> readDependents: request [

	| found |
	found := IdentitySet new.
	(request at: 'classNames') do: [ :name |
		(self classNamed: name) ifNotNil: [ :class |
			found addAll: class allSubclasses.
			class isTrait ifTrue: [ found addAll: class users ] ] ].
	^ found asArray reject: [ :each | each isMeta or: [ each isAnonymous or: [ each isObsolete ] ] ] thenCollect: [ :each | self codeOfClass: each ]
]

{ #category : 'operations' }
PharoRelayReader class >> readSelectors: request [
	"The implemented selectors that hold a word in any case, in some packages or else anywhere."

	| selectors word |
	selectors := IdentitySet new.
	request
		at: 'packages'
		ifPresent: [ :names |
			names do: [ :name | (self packageNamed: name) ifNotNil: [ :package | package methods do: [ :each | selectors add: each selector ] ] ] ]
		ifAbsent: [ Smalltalk globals allBehaviorsDo: [ :each | each selectorsDo: [ :selector | selectors add: selector ] ] ].
	word := request at: 'word'.
	^ selectors asArray select: [ :each | each includesSubstring: word caseSensitive: false ]
]

{ #category : 'operations' }
PharoRelayReader class >> readUndeclared: request [
	"A class stands for its own methods and its subclasses', which may use a variable that it has lost."

	| methods uses |
	methods := IdentitySet new.
	(request at: 'packages') do: [ :name | (self packageNamed: name) ifNotNil: [ :package | methods addAll: package methods ] ].
	(request at: 'refs') do: [ :ref |
		(self find: ref) ifNotNil: [ :found |
			found isBehavior
				ifTrue: [ found withAllSubclassesDo: [ :each | methods addAll: (self methodsOf: each) ] ]
				ifFalse: [ methods add: found ] ] ].
	uses := Set new.
	methods do: [ :method |
		method withAllNestedLiteralsDo: [ :literal |
			(literal isKindOf: UndeclaredVariable) ifTrue: [
				uses add: { literal name asString. method methodClass instanceSide name asString. method methodClass isMeta. method selector asString } ] ] ].
	^ uses asArray
]

{ #category : 'evaluating' }
PharoRelayReader class >> value: request [

	^ self perform: ((request at: 'op') , ':') asSymbol with: request
]
