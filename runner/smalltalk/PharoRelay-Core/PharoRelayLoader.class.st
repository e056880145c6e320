"
I load the definitions that an import changes, in the order given, and touch nothing else.

A step has the `ref` of a class or method, the `code` that it is to have (nil to remove it), and the code that it `was` when the runner looked. Both are in the form that PharoRelayReader answers. A step that fails is reported, and the others go on.
"
Class {
	#name : 'PharoRelayLoader',
	#superclass : 'Object',
	#instVars : [
		'stale',
		'edited',
		'failures',
		'warnings',
		'redefined'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'evaluating' }
PharoRelayLoader class >> value: request [

	^ PharoRelayScripts
		  guard: [ PharoRelayAuthor of: request during: [ self new perform: ((request at: 'op') , ':') asSymbol with: request ] ]
		  for: request
]

{ #category : 'loading' }
PharoRelayLoader >> apply: step [

	| ref isMethod |
	ref := step at: 'ref'.
	isMethod := ref includesKey: 'selector'.
	(isMethod and: [ self isEditedMeanwhile: step ]) ifTrue: [ ^ edited add: (step at: 'key') ].
	self attempt: (step at: 'key') do: [
		(step at: 'code')
			ifNil: [ isMethod ifTrue: [ self removeMethod: ref ] ifFalse: [ self removeClass: ref ] ]
			ifNotNil: [ :code | isMethod ifTrue: [ self defineMethod: code ] ifFalse: [ self defineClass: code ] ] ]
]

{ #category : 'reporting' }
PharoRelayLoader >> attempt: key do: work [

	[
	work on: Warning do: [ :warning |
		"Names that stay undeclared are listed once everything is loaded."
		(warning isKindOf: NewUndeclaredWarning) ifFalse: [ warnings add: key , ': ' , warning description ].
		warning resume ] ]
		on: Error , Halt
		do: [ :fault | failures add: { key. fault description asString. PharoRelayScripts reportOn: fault } ]
]

{ #category : 'classes' }
PharoRelayLoader >> defineClass: code [

	| definition |
	(PharoRelayReader classNamed: (code at: 'name')) ifNotNil: [ :class |
		self refuseVariables: (code at: 'instVars') below: class.
		self refuseVariables: (code at: 'classInstVars') below: class classSide.
		"A class that is rebuilt and moved in one go stays listed in its old package too."
		class package: (code at: 'package') tag: (code at: 'tag') ].
	definition := (code at: 'kind') = 'Trait'
		              ifTrue: [ MCTraitDefinition named: (code at: 'name') ]
		              ifFalse: [
			              (MCClassDefinition named: (code at: 'name'))
				              superclassName: (code at: 'superclass');
				              type: (code at: 'type') asSymbol;
				              classVarNames: (code at: 'classVars');
				              poolDictionaryNames: (code at: 'pools');
				              yourself ].
	definition
		traitComposition: (code at: 'traits');
		classTraitComposition: (code at: 'classTraits');
		instVarNames: (code at: 'instVars');
		classInstVarNames: (code at: 'classInstVars');
		packageName: (code at: 'package');
		comment: (code at: 'comment').
	(code at: 'tag') ifNotEmpty: [ :tag | definition tagName: tag ].
	redefined add: (code at: 'name').
	definition load
]

{ #category : 'methods' }
PharoRelayLoader >> defineMethod: code [

	| owner |
	owner := (PharoRelayReader ownerOf: code) ifNil: [ self error: 'Its class did not load' ].
	"A method that came along with its class needs no new version."
	(PharoRelayReader codeAt: code) = code ifTrue: [ ^ self ].
	owner compiler
		protocol: (code at: 'protocol') asSymbol;
		permitUndeclared: true;
		install: (code at: 'source')
]

{ #category : 'initialization' }
PharoRelayLoader >> initialize [

	super initialize.
	stale := #(  ).
	edited := OrderedCollection new.
	failures := OrderedCollection new.
	warnings := OrderedCollection new.
	redefined := Set new
]

{ #category : 'loading' }
PharoRelayLoader >> isEdited: step [

	^ (PharoRelayReader codeAt: (step at: 'ref')) ~= (step at: 'was')
]

{ #category : 'loading' }
PharoRelayLoader >> isEditedMeanwhile: step [
	"The human can accept a method while we load. Defining a class moves its methods and may write `initialize` for a special slot, which is no edit."

	| ref |
	ref := step at: 'ref'.
	(redefined includes: (ref at: 'className')) ifFalse: [ ^ self isEdited: step ].
	(ref at: 'selector') = 'initialize' ifTrue: [ ^ false ].
	^ ((PharoRelayReader find: ref) ifNotNil: [ :method | method sourceCode ]) ~= ((step at: 'was') ifNotNil: [ :code | code at: 'source' ])
]

{ #category : 'operations' }
PharoRelayLoader >> loadDefinitions: request [

	| steps restorers |
	steps := request at: 'steps'.
	stale := steps select: [ :each | self isEdited: each ] thenCollect: [ :each | each at: 'key' ].
	stale ifNotEmpty: [ ^ self outcome ].
	"Without its package, an extension would go to another one whose name fits its protocol."
	(request at: 'packages') do: [ :each | Smalltalk globals organization ensurePackage: each ].
	restorers := OrderedCollection new.
	steps do: [ :each |
		each at: 'moving' ifPresent: [ :names |
			self attempt: (each at: 'key') do: [ self remember: names of: (PharoRelayReader find: (each at: 'ref')) in: restorers ] ] ].
	SourceFiles deferFlushDuring: [ steps do: [ :each | self apply: each ] ].
	restorers do: [ :each | each value ].
	^ self outcome
]

{ #category : 'reporting' }
PharoRelayLoader >> outcome [

	^ { 'stale' -> stale. 'edited' -> edited asArray. 'failures' -> (PharoRelayScripts encodable: failures asArray). 'warnings' -> warnings asArray } asDictionary
]

{ #category : 'classes' }
PharoRelayLoader >> refuseVariables: names below: class [
	"Pharo checks direct subclasses only. It finds a clash further down when the hierarchy is half rebuilt."

	class allSubclassesDo: [ :subclass |
		subclass slotNames do: [ :name |
			(names includes: name asString) ifTrue: [ self error: subclass name , ' already has the variable ' , name ] ] ]
]

{ #category : 'classes' }
PharoRelayLoader >> remember: names of: class in: restorers [
	"A variable that moves to another class is missing for a moment, in which Pharo would drop its values."

	| holders |
	holders := class allSubInstances asArray , class withAllSubclasses asArray.
	names do: [ :name |
		holders do: [ :holder |
			holder class slotNamed: name asSymbol ifFound: [ :oldSlot |
				| value |
				value := oldSlot read: holder.
				restorers add: [ holder class slotNamed: name asSymbol ifFound: [ :newSlot | newSlot write: value to: holder ] ] ] ].
		(class hasClassVarNamed: name asSymbol) ifTrue: [
			| value |
			value := class readClassVariableNamed: name asSymbol.
			restorers add: [
				class allSuperclasses , class withAllSubclasses , class sharedPools do: [ :each |
					(each hasClassVarNamed: name asSymbol) ifTrue: [ each writeClassVariableNamed: name asSymbol value: value ] ] ] ] ]
]

{ #category : 'classes' }
PharoRelayLoader >> removeClass: ref [
	"The methods and subclasses that the runner knew of have gone by now. Anything left is somebody's work."

	(PharoRelayReader find: ref) ifNotNil: [ :class |
		| users |
		users := (PharoRelayReader methodsOf: class) , class subclasses asArray
		         , (class isTrait ifTrue: [ class users asArray ] ifFalse: [ #(  ) ]).
		users ifNotEmpty: [ self error: users first printString , ' still needs it' ].
		class removeFromSystem ]
]

{ #category : 'methods' }
PharoRelayLoader >> removeMethod: ref [

	(PharoRelayReader find: ref) ifNotNil: [ :method | method methodClass removeSelector: method selector ]
]

{ #category : 'operations' }
PharoRelayLoader >> runInitializer: request [
	"Monticello knows what follows a load: it runs a class-side `initialize`, and compiles an FFI structure's `fields`."

	self attempt: (request at: 'key') do: [ (PharoRelayReader find: (request at: 'ref')) asMCMethodDefinition postloadOver: nil ].
	^ self outcome
]
