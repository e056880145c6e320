"
I keep the image's breakpoints. The runner sends my class `value:` with a Dictionary whose `op` names one of my operations, and each answers the breakpoints that there are then.

Evaluate `PharoRelayBreakpoints reset` to remove them all.
"
Class {
	#name : 'PharoRelayBreakpoints',
	#superclass : 'Object',
	#instVars : [
		'mutex',
		'breakpoints'
	],
	#classInstVars : [
		'current'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'accessing' }
PharoRelayBreakpoints class >> current [

	^ current ifNil: [ current := self new ]
]

{ #category : 'initialization' }
PharoRelayBreakpoints class >> reset [

	current ifNotNil: [ current removeBreakpoint: Dictionary new ].
	current := nil
]

{ #category : 'initialization' }
PharoRelayBreakpoints class >> unload [

	self reset
]

{ #category : 'evaluating' }
PharoRelayBreakpoints class >> value: request [

	| table |
	table := self current.
	^ PharoRelayScripts guard: [ table perform: ((request at: 'op') , ':') asSymbol with: request ] for: request
]

{ #category : 'private' }
PharoRelayBreakpoints >> checkCanStopIn: method [
	"Finding out whether to stop, and stopping, run these packages' own code."

	| packageName |
	packageName := method package name.
	(#( 'Kernel' 'Collections-' 'Reflectivity' 'OpalCompiler-' 'AST-' 'Debugg' 'SUnit-Core' 'PharoRelay-Core' ) anySatisfy: [ :each |
		 packageName beginsWith: each ]) ifTrue: [
		Error signal: 'The debugger itself runs on ' , packageName , ', so it cannot stop there. Put the breakpoint in a sender, and step into the call.' ].
	method methodClass isTrait ifTrue: [ Error signal: 'A trait runs no code itself. Put the breakpoint in a class that uses it.' ]
]

{ #category : 'initialization' }
PharoRelayBreakpoints >> initialize [

	super initialize.
	mutex := Mutex new.
	breakpoints := #(  )
]

{ #category : 'operations' }
PharoRelayBreakpoints >> listBreakpoints: request [

	^ mutex critical: [
		  breakpoints := breakpoints select: [ :each | each isInstalled ].
		  breakpoints collect: [ :each | each describe ] ]
]

{ #category : 'private' }
PharoRelayBreakpoints >> methodFor: request [

	| owner |
	owner := Smalltalk globals at: (request at: 'className') asSymbol ifAbsent: [ nil ].
	owner isBehavior ifFalse: [ Error signal: 'The image has no class ' , (request at: 'className') , '. Check its spelling, or import it.' ].
	(request at: 'classSide') ifTrue: [ owner := owner classSide ].
	^ owner compiledMethodAt: (request at: 'selector') asSymbol ifAbsent: [
		  Error signal: owner name , ' does not define ' , (request at: 'selector') , '. Name the class and the side that do.' ]
]

{ #category : 'operations' }
PharoRelayBreakpoints >> removeBreakpoint: request [

	| target |
	target := request at: 'breakpoint' ifAbsent: [ nil ].
	(target isNil or: [ breakpoints anySatisfy: [ :each | each id = target ] ]) ifFalse: [
		Error signal: 'There is no breakpoint ' , target , '. Compiling a method removes its breakpoints.' ].
	mutex critical: [ breakpoints do: [ :each | (target isNil or: [ each id = target ]) ifTrue: [ each uninstall ] ] ].
	^ self listBreakpoints: request
]

{ #category : 'operations' }
PharoRelayBreakpoints >> setBreakpoint: request [

	mutex critical: [
		| method new |
		method := self methodFor: request.
		self checkCanStopIn: method.
		new := PharoRelayBreakpoint
			       before: (self statementOf: method from: (request at: 'line' ifAbsent: [ 1 ]))
			       when: (request at: 'condition' ifAbsent: [ nil ]).
		new install.
		breakpoints do: [ :each | each node == new node ifTrue: [ each uninstall ] ].
		breakpoints := breakpoints copyWith: new ].
	^ self listBreakpoints: request
]

{ #category : 'private' }
PharoRelayBreakpoints >> statementOf: method from: line [

	| tree statements |
	tree := method ast.
	statements := tree allChildren select: [ :each |
		              each parent isNotNil and: [
			              each parent isSequence and: [
				              (each parent statements identityIncludes: each) and: [ (tree source lineNumberCorrespondingToIndex: each start) >= line ] ] ] ].
	statements ifEmpty: [ Error signal: method printString , ' has no statement on line ' , line printString , ' or after it.' ].
	^ statements detectMin: [ :each | each start ]
]
