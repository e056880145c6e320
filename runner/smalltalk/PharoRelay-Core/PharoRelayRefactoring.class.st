"
I set up one of Pharo's refactorings from a request, and have it work out its changes. Nobody sits at the image, so I answer the engine's questions and collect its warnings.

A preview changes nothing. To apply one, the runner sends the request again with the preview's fingerprint, and I go ahead only if the changes are still the same.
"
Class {
	#name : 'PharoRelayRefactoring',
	#superclass : 'Object',
	#instVars : [
		'request',
		'class',
		'model',
		'warnings',
		'isKeptToPackages'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'evaluating' }
PharoRelayRefactoring class >> value: request [

	^ PharoRelayScripts guard: [ PharoRelayAuthor of: request during: [ self new answer: request ] ] for: request
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> addParameter [

	| count argument |
	count := self method numArgs.
	self newSelector numArgs = (count + 1) ifFalse: [ self refuseArity: count + 1 ].
	argument := RBArgumentName name: (self variableNameAt: 'variable') value: (request at: 'code').
	self keepToPackages.
	^ (self engine: 'AddParameter')
		  model: model
		  addParameterToMethod: self selector
		  in: class
		  newSelector: self newSelector
		  permutation: (1 to: count) asArray , #( -1 )
		  newArgs: { argument }
]

{ #category : 'running' }
PharoRelayRefactoring >> answer: aRequest [

	| refactoring preview |
	request := aRequest.
	warnings := OrderedCollection new.
	model := RBNamespace new.
	isKeptToPackages := false.
	[
	class := self classNamed: (request at: 'className') classSide: (request at: 'classSide').
	refactoring := self generate ]
		on: RBRefactoringError
		do: [ :error | ^ { 'refusal' -> error messageText } asDictionary ].
	isKeptToPackages ifTrue: [ self dropOtherPackages ].
	self warnOfLostValues.
	preview := {
		           'edits' -> (PharoRelayRefactoringEdits of: model changes).
		           'warnings' -> warnings asArray } asDictionary.
	preview at: 'fingerprint' put: (SHA1 hashMessage: (STONJSON toString: preview) utf8Encoded) hex.
	(request at: 'apply' ifAbsent: [ nil ]) = (preview at: 'fingerprint') ifTrue: [ refactoring performChanges ].
	^ preview
]

{ #category : 'request' }
PharoRelayRefactoring >> classNamed: name classSide: isClassSide [

	| found |
	found := Smalltalk globals at: name asSymbol ifAbsent: [ nil ].
	found isBehavior ifFalse: [ self refuse: 'The image has no class ' , name , '.' ].
	^ isClassSide ifTrue: [ found classSide ] ifFalse: [ found ]
]

{ #category : 'private' }
PharoRelayRefactoring >> dropOtherPackages [
	"The engine can be kept to some classes, but not to some of their methods."

	model changes changes: (model changes changes select: [ :change |
			 (PharoRelayRefactoringEdits of: change) allSatisfy: [ :edit | (request at: 'packages') includes: (edit at: 'package') ] ])
]

{ #category : 'private' }
PharoRelayRefactoring >> engine: name [
	"Each version of Pharo moves a few more refactorings from the prefix RB to Re."

	#( 'Re' 'RB' ) do: [ :prefix | Smalltalk globals at: (prefix , name , 'Refactoring') asSymbol ifPresent: [ :engine | ^ engine ] ].
	^ self refuse: 'This Pharo has no ' , name , ' refactoring. Edit the files instead.'
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> extractMethod [

	^ ((self engine: 'ExtractMethod') model: model extract: self intervalOfCode from: self selector in: class)
		  setOption: #existingSelector toUse: [ :refactoring | nil ];
		  setOption: #extractAssignment toUse: [ :refactoring :variable | false ];
		  setOption: #methodName toUse: [ :name | self name: name as: self newSelector ];
		  setOption: #alreadyDefined toUse: [ :refactoring :owner :selector |
			  self refuse: 'The hierarchy of ' , class name , ' already has #' , selector , '. Choose another selector.' ];
		  yourself
]

{ #category : 'running' }
PharoRelayRefactoring >> generate [

	^ [
	  | refactoring |
	  refactoring := self perform: (request at: 'action') asSymbol.
	  refactoring generateChanges.
	  refactoring ]
		  on: RBRefactoringWarning
		  do: [ :warning |
			  "The engine asks again and again until it gets a name that it likes."
			  (warnings includes: warning messageText) ifTrue: [ self refuse: warning messageText ].
			  warnings add: warning messageText.
			  warning resume: true ]
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> inlineMethod [

	| refactoring |
	refactoring := (request includesKey: 'code')
		               ifTrue: [ (self engine: 'InlineMethod') model: model inline: self intervalOfCode inMethod: self selector forClass: class ]
		               ifFalse: [ self inlineSenders ].
	^ refactoring
		  setOption: #inlineExpression toUse: [ :engine :expression | false ];
		  setOption: #shouldNotCreateExtraBindings toUse: [ :engine :expression | false ];
		  yourself
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> inlineSenders [

	| selector |
	selector := self selector.
	(class withAllSubclasses anySatisfy: [ :each |
		 each methods anySatisfy: [ :method | method ast sendNodes anySatisfy: [ :send | send isSelfSend and: [ send selector = selector ] ] ] ])
		ifFalse: [ self refuse: 'No method sends #' , selector , ' to self, so there is nowhere to inline it.' ].
	^ (self engine: 'InlineAllSenders') model: model sendersOf: selector in: class
]

{ #category : 'request' }
PharoRelayRefactoring >> intervalOfCode [

	| source code start |
	source := self method sourceCode.
	code := request at: 'code'.
	start := source findString: code.
	start = 0 ifTrue: [ self refuse: 'The method does not have that code. Copy it exactly, with its tabs and line breaks.' ].
	(source findString: code startingAt: start + 1) > 0 ifTrue: [ self refuse: 'The method has that code more than once. Give more of it.' ].
	^ start to: start + code size - 1
]

{ #category : 'private' }
PharoRelayRefactoring >> isOurs: classOrMethod [

	^ (request at: 'packages') includes: classOrMethod package name
]

{ #category : 'private' }
PharoRelayRefactoring >> keepToPackages [
	"A selector such as #name is all over the image, and the engine would change every use."

	| classes named |
	self refuseUnlessOurs: self method.
	self warnOf: (self selector implementors reject: [ :each | self isOurs: each ]) that: 'Implementors in other packages keep the old selector'.
	self warnOf: (self selector senders reject: [ :each | self isOurs: each ]) that: 'Senders in other packages keep the old selector'.
	classes := Smalltalk globals organization packages
		           select: [ :each | (request at: 'packages') includes: each name ]
		           thenCollect: [ :each | each classes ].
	"The engine must see the classes that a new argument names, and superclasses, which a new selector may override."
	named := Smalltalk globals allClasses select: [ :each | (request at: 'code' ifAbsent: [ '' ]) includesSubstring: each name ].
	classes := classes asArray flattened , named asArray flatCollect: [ :each | each instanceSide withAllSuperclasses ] as: Set.
	model := RBNamespace onEnvironment: (RBBrowserEnvironment new forClasses: classes).
	isKeptToPackages := true
]

{ #category : 'request' }
PharoRelayRefactoring >> method [

	^ class compiledMethodAt: (request at: 'selector') asSymbol ifAbsent: [
		  self refuse: class name , ' has no method #' , (request at: 'selector') , ' of its own.' ]
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> moveMethod [

	| target |
	target := self classNamed: (request at: 'target') classSide: (request at: 'targetSide').
	(request includesKey: 'variable') ifTrue: [ ^ self moveThroughVariableTo: target ].
	(class isInstanceSide and: [ target == class classSide ]) ifTrue: [
		(target includesSelector: self selector) ifTrue: [ self refuse: target name , ' already has #' , self selector , '.' ].
		^ (self engine: 'MoveMethodToClassSide') model: model method: self method class: class ].
	self method ast variableNodes do: [ :node |
		(node isLocalVariable or: [ node isPseudoVariable or: [ (target lookupVar: node name) isNotNil ] ]) ifFalse: [
			self refuse: 'The method uses ' , node name , ', which ' , target name , ' does not have. Move it through a variable instead.' ] ].
	self warnOf: self selector senders that: 'Senders stay as they are'.
	^ (self engine: 'MoveMethodToClass') model: model method: self method class: target
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> moveThroughVariableTo: target [

	| selector |
	selector := (request includesKey: 'newName') ifTrue: [ self newSelector ] ifFalse: [ self selector ].
	^ ((self engine: 'MoveMethod') model: model selector: self selector class: class variable: (self variableNameAt: 'variable'))
		  setOption: #variableTypes toUse: [ :refactoring :types :guessed | { model classFor: target } ];
		  setOption: #selfArgumentName toUse: [ :refactoring | class instanceSide canonicalArgumentName ];
		  setOption: #methodName toUse: [ :name | self name: name as: selector ];
		  yourself
]

{ #category : 'private' }
PharoRelayRefactoring >> name: methodName as: selector [

	| arguments |
	arguments := methodName arguments asArray.
	selector numArgs = arguments size ifFalse: [
		self refuse: 'The new method takes ' , (arguments ifEmpty: [ 'no arguments' ] ifNotEmpty: [ ', ' join: arguments ])
			, ', so give a new selector with ' , arguments size printString , ' keywords.' ].
	^ methodName selector: selector; yourself
]

{ #category : 'request' }
PharoRelayRefactoring >> newSelector [

	| selector |
	selector := (request at: 'newName') asSymbol.
	(RBCondition checkMethodName: selector in: class) ifFalse: [ self refuse: selector , ' is not a valid selector.' ].
	^ selector
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> pushDown [

	class subclasses ifEmpty: [ self refuse: class name , ' has no subclasses.' ].
	class subclasses do: [ :each | self refuseUnlessOurs: each ].
	(request includesKey: 'selector') ifTrue: [ ^ (self engine: 'PushDownMethod') model: model pushDown: { self selector } from: class name ].
	(class methods anySatisfy: [ :each | each ast variableNodes anySatisfy: [ :node | node name = self variable and: [ node isLocalVariable not ] ] ])
		ifTrue: [ self refuse: 'Methods of ' , class name , ' use ' , self variable , '. Push them down first.' ].
	^ (self engine: 'PushDown' , self variableKind) model: model variable: self variable class: self variableOwner
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> pushUp [
	"Pharo 12 would open a dialog to ask about the method's variables, and another about its copies in sibling classes. Both go up with it."

	| refactoring |
	class superclass ifNil: [ self refuse: class name , ' has no superclass.' ].
	self refuseUnlessOurs: class superclass.
	(request includesKey: 'selector') ifFalse: [
		^ (self engine: 'PullUp' , self variableKind) model: model variable: self variable class: self variableOwner superclass ].
	(class slots select: [ :slot | slot isAccessedIn: self method ]) do: [ :slot |
		((self engine: 'PullUpInstanceVariable') model: model variable: slot name class: class superclass) generateChanges ].
	refactoring := (self engine: 'PullUpMethod') model: model pullUp: { self selector } from: class.
	(refactoring class hasSlotNamed: #removeDuplicates) ifTrue: [ refactoring instVarNamed: #removeDuplicates put: true ].
	^ refactoring
]

{ #category : 'private' }
PharoRelayRefactoring >> refuse: reason [

	^ RBRefactoringError signal: reason
]

{ #category : 'private' }
PharoRelayRefactoring >> refuseArity: count [

	^ self refuse: 'The new selector must take ' , count printString , (count = 1 ifTrue: [ ' argument.' ] ifFalse: [ ' arguments.' ])
]

{ #category : 'private' }
PharoRelayRefactoring >> refuseUnlessOurs: classOrMethod [

	(self isOurs: classOrMethod) ifFalse: [
		self refuse: classOrMethod name , ' is in ' , classOrMethod package name , ', which is not among the topic''s packages.' ]
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> removeParameter [

	self keepToPackages.
	^ (self engine: 'RemoveParameter') model: model removeParameter: self variable in: class selector: self selector
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> renameClass [

	self refuseUnlessOurs: class.
	^ (self engine: 'RenameClass') model: model rename: class instanceSide name to: (self variableNameAt: 'newName')
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> renameMethod [

	| count |
	count := self method numArgs.
	self newSelector numArgs = count ifFalse: [ self refuseArity: count ].
	self keepToPackages.
	^ (self engine: 'RenameMethod') model: model renameMethod: self selector in: class to: self newSelector permutation: (1 to: count)
]

{ #category : 'refactorings' }
PharoRelayRefactoring >> renameVariable [

	| newName engine |
	newName := self variableNameAt: 'newName'.
	(request includesKey: 'selector') ifTrue: [
		self method ast nodesDo: [ :node |
			(node isVariable and: [ node isLocalVariable and: [ node name = self variable ] ]) ifTrue: [
				^ (self engine: 'RenameArgumentOrTemporary') model: model renameTemporaryFrom: node sourceInterval to: newName in: class selector: self selector ] ] ].
	engine := self variableKind = 'ClassVariable' ifTrue: [ 'RenameSharedVariable' ] ifFalse: [ 'RenameInstanceVariable' ].
	^ (self engine: engine) model: model rename: self variable to: newName in: self variableOwner
]

{ #category : 'request' }
PharoRelayRefactoring >> selector [

	^ self method selector
]

{ #category : 'request' }
PharoRelayRefactoring >> variable [

	^ (request at: 'variable') asSymbol
]

{ #category : 'request' }
PharoRelayRefactoring >> variableKind [

	(class instVarNames includes: self variable) ifTrue: [ ^ 'InstanceVariable' ].
	(class instanceSide classVarNames includes: self variable) ifTrue: [ ^ 'ClassVariable' ].
	^ self refuse: class name , ' does not define a variable ' , self variable , '. Name the class or the method that does.'
]

{ #category : 'request' }
PharoRelayRefactoring >> variableNameAt: key [

	| name |
	name := request at: key.
	[ PharoRelayScripts checkSlotNames: { name } ] on: Error do: [ :error | self refuse: error messageText ].
	^ name asSymbol
]

{ #category : 'request' }
PharoRelayRefactoring >> variableOwner [

	^ self variableKind = 'ClassVariable' ifTrue: [ class instanceSide ] ifFalse: [ class ]
]

{ #category : 'private' }
PharoRelayRefactoring >> warnOf: methods that: fact [

	| names |
	methods ifEmpty: [ ^ self ].
	names := (methods asArray collect: [ :each | each methodClass name , '>>' , each selector ]) sorted.
	names size > 5 ifTrue: [ names := (names first: 5) copyWith: 'and ' , (names size - 5) printString , ' more' ].
	warnings add: fact , ': ' , (', ' join: names) , '.'
]

{ #category : 'private' }
PharoRelayRefactoring >> warnOfLostValues [
	"The engine moves a variable by removing it and adding another."

	| names |
	names := model changes changes
		         select: [ :each | (each isKindOf: RBRemoveInstanceVariableChange) or: [ each isKindOf: RBRemoveClassVariableChange ] ]
		         thenCollect: [ :each | each variable asString ].
	names asSet sorted do: [ :each | warnings add: 'What ' , each , ' holds now in the image is lost, and an undo brings back only the code.' ]
]
