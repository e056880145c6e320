"
I check that definitions load one by one, and read back as they were given. My classes live in two scratch packages.
"
Class {
	#name : 'PharoRelayLoaderTest',
	#superclass : 'TestCase',
	#category : 'PharoRelay-Tests',
	#package : 'PharoRelay-Tests'
}

{ #category : 'accessing' }
PharoRelayLoaderTest class >> defaultTimeLimit [

	^ 2 minutes
]

{ #category : 'helpers' }
PharoRelayLoaderTest >> ask: op with: arguments [

	^ (PharoRelayLoader value: ({ 'op' -> op. 'timeoutMs' -> 100000 } , arguments) asDictionary) at: 'value'
]

{ #category : 'helpers' }
PharoRelayLoaderTest >> define: name below: superclass variables: variables [

	^ self stepFor: (self refTo: name) code: {
			  'kind' -> 'Class'. 'name' -> name. 'superclass' -> superclass. 'type' -> 'normal'.
			  'traits' -> '{}'. 'classTraits' -> '{}'.
			  'instVars' -> variables. 'classVars' -> #(  ). 'pools' -> #(  ). 'classInstVars' -> #(  ).
			  'package' -> 'ScratchOfRelayA'. 'tag' -> ''. 'comment' -> '' } asDictionary
]

{ #category : 'helpers' }
PharoRelayLoaderTest >> failuresIn: outcome [

	^ (outcome at: 'failures') collect: [ :each | each first ]
]

{ #category : 'helpers' }
PharoRelayLoaderTest >> load: steps [

	^ self ask: 'loadDefinitions' with: { 'packages' -> #( 'ScratchOfRelayA' 'ScratchOfRelayB' ). 'steps' -> steps }
]

{ #category : 'helpers' }
PharoRelayLoaderTest >> pot [

	^ Smalltalk globals at: #ScratchOfRelayPot
]

{ #category : 'helpers' }
PharoRelayLoaderTest >> put: selector source: source [

	| ref code |
	ref := self refTo: 'ScratchOfRelayPot'.
	ref at: 'selector' put: selector.
	code := ref copy.
	code addAll: { 'package' -> 'ScratchOfRelayA'. 'protocol' -> 'scratch'. 'source' -> source } asDictionary.
	^ self stepFor: ref code: code
]

{ #category : 'helpers' }
PharoRelayLoaderTest >> refTo: className [

	^ { 'className' -> className. 'classSide' -> false } asDictionary
]

{ #category : 'running' }
PharoRelayLoaderTest >> setUp [

	super setUp.
	self load: { self define: 'ScratchOfRelayPot' below: 'Object' variables: #(  ) }
]

{ #category : 'helpers' }
PharoRelayLoaderTest >> stepFor: ref code: code [

	^ {
		  'key' -> (ref at: 'selector' ifAbsent: [ ref at: 'className' ]).
		  'ref' -> ref.
		  'code' -> code.
		  'was' -> (PharoRelayReader codeAt: ref) } asDictionary
]

{ #category : 'running' }
PharoRelayLoaderTest >> tearDown [

	#( 'ScratchOfRelayB' 'ScratchOfRelayA' ) do: [ :name |
		(PharoRelayReader packageNamed: name) ifNotNil: [ :package | package removeFromSystem ] ].
	super tearDown
]

{ #category : 'tests' }
PharoRelayLoaderTest >> testClassKeepsItsIdentityInAnotherPackage [

	| instance step |
	self load: { self put: 'a' source: 'a ^ 1' }.
	instance := self pot new.
	step := self define: 'ScratchOfRelayPot' below: 'Object' variables: #(  ).
	(step at: 'code') at: 'package' put: 'ScratchOfRelayB'.
	self load: { step }.
	self assert: instance class identicalTo: self pot.
	self assert: (self pot >> #a) package name equals: #ScratchOfRelayB
]

{ #category : 'tests' }
PharoRelayLoaderTest >> testClassWithAMethodLeftIsNotRemoved [

	| step |
	step := self stepFor: (self refTo: 'ScratchOfRelayPot') code: nil.
	self pot compile: 'precious ^ 1'.
	self assert: (self failuresIn: (self load: { step })) equals: #( 'ScratchOfRelayPot' ).
	self assert: (self pot includesSelector: #precious)
]

{ #category : 'tests' }
PharoRelayLoaderTest >> testCodeReadsBackAsItWasGiven [

	| steps |
	steps := {
		         self define: 'ScratchOfRelayPot' below: 'Object' variables: #( 'z' 'a' ).
		         self put: '=' source: '=other ^true'.
		         self put: 'd' source: '"note" d^7' }.
	self load: steps.
	steps do: [ :each | self assert: (PharoRelayReader codeAt: (each at: 'ref')) equals: (each at: 'code') ]
]

{ #category : 'tests' }
PharoRelayLoaderTest >> testEditDuringTheLoadIsKept [

	| announcer steps outcome |
	announcer := Smalltalk globals codeChangeAnnouncer.
	steps := {
		         self define: 'ScratchOfRelayPot' below: 'Object' variables: #( 'v' ).
		         self put: 'a' source: 'a ^ #agent'.
		         self put: 'b' source: 'b ^ #agent' }.
	announcer when: MethodAdded do: [ :added | added selector = #a ifTrue: [ self pot compile: 'b ^ #human' ] ] for: self.
	outcome := [ self load: steps ] ensure: [ announcer unsubscribe: self ].
	self assert: (outcome at: 'edited') equals: #( 'b' ).
	self assert: (self pot >> #b) sourceCode equals: 'b ^ #human'
]

{ #category : 'tests' }
PharoRelayLoaderTest >> testEditSinceTheLookStopsTheLoad [

	| steps |
	steps := { self put: 'a' source: 'a ^ #agent'. self put: 'b' source: 'b ^ #agent' }.
	self pot compile: 'b ^ #human'.
	self assert: ((self load: steps) at: 'stale') equals: #( 'b' ).
	self assert: self pot selectors equals: #( #b ).
	self assert: (self pot >> #b) sourceCode equals: 'b ^ #human'
]

{ #category : 'tests' }
PharoRelayLoaderTest >> testFailingStepIsNamedAndTheRestLoad [

	| outcome |
	outcome := self load: { self put: 'a' source: 'a ^ 2 +'. self put: 'b' source: 'b ^ 1' }.
	self assert: (self failuresIn: outcome) equals: #( 'a' ).
	self assert: self pot selectors equals: #( #b )
]

{ #category : 'tests' }
PharoRelayLoaderTest >> testInitializerGoesOnAfterAWarning [

	| ref outcome |
	self pot class compile: 'initialize Warning signal: ''careful''. 1 / 0'.
	ref := { 'className' -> 'ScratchOfRelayPot'. 'classSide' -> true. 'selector' -> 'initialize' } asDictionary.
	outcome := self ask: 'runInitializer' with: { 'key' -> 'it'. 'ref' -> ref }.
	self assert: (outcome at: 'warnings') equals: #( 'it: Warning: careful' ).
	self assert: ((outcome at: 'failures') collect: [ :each | each first: 2 ]) equals: { #( 'it' 'ZeroDivide' ) }
]

{ #category : 'tests' }
PharoRelayLoaderTest >> testUndeclaredNamesAreFound [

	| step |
	step := self put: 'a' source: 'a ^ [ ScratchOfRelayNope new ]'.
	self load: { step }.
	self
		assert: (PharoRelayReader readUndeclared: { 'packages' -> #(  ). 'refs' -> { step at: 'ref' } } asDictionary)
		equals: { #( 'ScratchOfRelayNope' 'ScratchOfRelayPot' false 'a' ) }
]

{ #category : 'tests' }
PharoRelayLoaderTest >> testVariableKeepsItsValuesAsItMovesUp [

	| instance release |
	self load: { self define: 'ScratchOfRelayPan' below: 'ScratchOfRelayPot' variables: #( 'v' ) }.
	instance := (Smalltalk globals at: #ScratchOfRelayPan) new.
	instance instVarNamed: #v put: 7.
	release := self define: 'ScratchOfRelayPan' below: 'ScratchOfRelayPot' variables: #(  ).
	release at: 'moving' put: #( 'v' ).
	self load: { release. self define: 'ScratchOfRelayPot' below: 'Object' variables: #( 'v' ) }.
	self assert: self pot slotNames equals: #( #v ).
	self assert: (instance instVarNamed: #v) equals: 7
]
