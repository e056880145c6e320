"
I find the tests that may reach some changed classes and methods, by following senders through a topic's packages.

A method that overrides one from another package, such as `printOn:` or `setUp`, may have no sender there. So it counts as a change to its class, which reaches every method that names the class. I miss a selector that is computed.
"
Class {
	#name : 'PharoRelayTestFinder',
	#superclass : 'PharoRelayAnalyzer',
	#instVars : [
		'classes',
		'users',
		'reached',
		'waiting'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'finding' }
PharoRelayTestFinder class >> touchingTests: request [

	| finder |
	finder := self new setCode: (self codeIn: request).
	(self codeNamedIn: request) do: [ :each | finder reach: each ].
	(self absentIn: request) do: [ :each | finder reachRemoved: each ].
	^ { 'tests' -> finder tests. 'absent' -> (self absentIn: request) } asDictionary
]

{ #category : 'private' }
PharoRelayTestFinder >> follow: code [

	users at: code ifPresent: [ :methods | methods do: [ :each | self reach: each ] ].
	code isBehavior ifTrue: [
		self reach: code name.
		code subclasses do: [ :each | self reach: each ].
		code isTrait ifTrue: [ code users do: [ :each | self reach: each ] ] ].
	code isCompiledMethod ifTrue: [
		self reach: code selector.
		self reachIfOverriding: code selector in: code methodClass ]
]

{ #category : 'private' }
PharoRelayTestFinder >> note: method uses: name [

	(users at: name ifAbsentPut: [ IdentitySet new ]) add: method
]

{ #category : 'finding' }
PharoRelayTestFinder >> reach: code [
	"The code is a method, a class, or the name of either."

	(reached includes: code) ifFalse: [ waiting add: (reached add: code) ]
]

{ #category : 'private' }
PharoRelayTestFinder >> reachIfOverriding: selector in: owner [

	owner isTrait ifTrue: [ owner users do: [ :each | self reachIfOverriding: selector in: each ] ].
	(owner allSuperclasses anySatisfy: [ :each | (each includesSelector: selector) and: [ (classes includes: each instanceSide) not ] ])
		ifTrue: [ self reach: owner instanceSide ]
]

{ #category : 'finding' }
PharoRelayTestFinder >> reachRemoved: ref [
	"What was removed still has senders, and a class may now inherit the method."

	| selector |
	selector := (ref at: 'selector' ifAbsent: [ ^ self reach: (ref at: 'className') asSymbol ]) asSymbol.
	self reach: selector.
	(PharoRelayReader ownerOf: ref) ifNotNil: [ :owner | self reachIfOverriding: selector in: owner ]
]

{ #category : 'initialization' }
PharoRelayTestFinder >> setCode: code [

	classes := (code select: [ :each | each isBehavior ]) asIdentitySet.
	users := IdentityDictionary new.
	reached := IdentitySet new.
	waiting := OrderedCollection new.
	code reject: [ :each | each isBehavior ] thenDo: [ :method |
		method messages do: [ :each | self note: method uses: each ].
		method withAllNestedLiteralsDo: [ :literal |
			literal isSymbol ifTrue: [ self note: method uses: literal ].
			literal isVariableBinding ifTrue: [ self note: method uses: literal key ] ] ]
]

{ #category : 'finding' }
PharoRelayTestFinder >> tests [

	[ waiting isEmpty ] whileFalse: [ self follow: waiting removeFirst ].
	^ ((classes asArray sorted: [ :a :b | a name <= b name ]) select: [ :each | (each inheritsFrom: TestCase) and: [ each isAbstract not ] ])
		  flatCollect: [ :each | self testsOf: each ]
]

{ #category : 'private' }
PharoRelayTestFinder >> testsOf: class [

	(reached includes: class) ifTrue: [ ^ { { 'className' -> class name asString } asDictionary } ].
	^ class allTestSelectors asArray
		  select: [ :each | reached includes: (class lookupSelector: each) originMethod ]
		  thenCollect: [ :each | { 'className' -> class name asString. 'selector' -> each asString } asDictionary ]
]
