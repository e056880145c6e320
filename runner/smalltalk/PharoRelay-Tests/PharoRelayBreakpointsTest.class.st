Class {
	#name : 'PharoRelayBreakpointsTest',
	#superclass : 'TestCase',
	#instVars : [
		'table',
		'subject'
	],
	#category : 'PharoRelay-Tests',
	#package : 'PharoRelay-Tests'
}

{ #category : 'helpers' }
PharoRelayBreakpointsTest >> assertRefuses: fields saying: text [

	self should: [ self set: fields ] raise: Error withExceptionDo: [ :error |
		self assert: (error messageText includesSubstring: text) description: error messageText ]
]

{ #category : 'helpers' }
PharoRelayBreakpointsTest >> set: fields [

	^ table setBreakpoint: ({ 'className' -> subject name. 'classSide' -> false. 'selector' -> 'sum:' } , fields) asDictionary
]

{ #category : 'running' }
PharoRelayBreakpointsTest >> setUp [

	super setUp.
	table := PharoRelayBreakpoints new.
	subject := (Object << #PharoRelayAdder) slots: #( base ); package: 'PharoRelay-Scratch'; install.
	subject compile: 'sum: numbers
	| total |
	total := 0.
	numbers do: [ :each |
		total := total + each ].
	^ total' classified: 'adding'.
	subject compile: 'base ^ base' classified: 'accessing'
]

{ #category : 'helpers' }
PharoRelayBreakpointsTest >> stopsIn: block [

	| stops |
	stops := OrderedCollection new.
	PharoRelayAuthor value: 'relay' during: [
		block on: Break do: [ :break | stops add: break messageText. break resume ] ].
	^ stops asArray
]

{ #category : 'helpers' }
PharoRelayBreakpointsTest >> stopsInSum [

	^ self stopsIn: [ self assert: (subject new sum: #( 1 2 3 )) equals: 6 ]
]

{ #category : 'running' }
PharoRelayBreakpointsTest >> tearDown [

	table removeBreakpoint: Dictionary new.
	(Smalltalk packageOrganizer packageNamed: 'PharoRelay-Scratch') removeFromSystem.
	super tearDown
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testCompilingTheMethodRemovesItsBreakpoints [

	self set: {  }.
	subject compile: 'sum: numbers ^ numbers sum' classified: 'adding'.
	self assertEmpty: (table removeBreakpoint: Dictionary new).
	self assertEmpty: self stopsInSum.
	self assert: (subject >> #sum:) sourceCode equals: 'sum: numbers ^ numbers sum'
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testConditionMayCallItsOwnMethod [

	self set: { 'condition' -> '(self sum: numbers) = 6' }.
	self assert: self stopsInSum size equals: 1
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testConditionSeesTheVariablesOfItsBlock [

	self set: { 'line' -> 5. 'condition' -> 'each > 1 & (total = 3) & base isNil & numbers notEmpty' }.
	self assert: self stopsInSum equals: #( 'Breakpoint, since each > 1 & (total = 3) & base isNil & numbers notEmpty' )
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testConditionThatCannotBeAnsweredStopsAndSaysWhy [

	self set: { 'condition' -> '1 / 0' }.
	self assert: self stopsInSum equals: #( 'The condition of this breakpoint failed. ZeroDivide' ).
	self set: { 'condition' -> 'numbers' }.
	self assert: self stopsInSum equals: #( 'The condition of this breakpoint answered an instance of Array, not true or false.' )
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testIsNoChangeToTheCode [

	| source feed |
	subject compile: 'extra ^ 1 + 1' classified: '*PharoRelay-Tests'.
	source := (subject >> #sum:) sourceCode.
	feed := PharoRelayFeed new.
	feed start.
	[
	self set: { 'line' -> 5 }.
	self set: { 'selector' -> 'extra' }.
	2 timesRepeat: [
		self assert: (subject >> #sum:) sourceCode equals: source.
		self assert: (subject >> #sum:) protocolName equals: #adding.
		self assert: (subject >> #extra) package name equals: 'PharoRelay-Tests'.
		table removeBreakpoint: Dictionary new ].
	self assert: ((feed newsSince: 0 waiting: 0) at: 'latest') equals: 0 ] ensure: [ feed stop ]
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testListFollowsAChangeOfShape [

	self set: {  }.
	subject addInstVarNamed: 'other'.
	self assert: (table listBreakpoints: nil) size equals: self stopsInSum size
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testOtherProcessesAreNotStopped [

	self set: {  }.
	self shouldnt: [ PharoRelayAuthor value: nil during: [ subject new sum: #( 1 ) ] ] raise: Break
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testRefusals [

	self set: {  }.
	self assertRefuses: { 'condition' -> 'total >' } saying: 'does not compile'.
	self assertRefuses: { 'condition' -> 'each > 1' } saying: 'each'.
	self assertRefuses: { 'line' -> 7 } saying: 'no statement on line 7'.
	self assertRefuses: { 'classSide' -> true } saying: 'PharoRelayAdder class does not define sum:'.
	self assertRefuses: { 'className' -> 'Smalltalk' } saying: 'no class Smalltalk'.
	self assertRefuses: { 'className' -> 'OrderedCollection'. 'selector' -> 'add:' } saying: 'cannot stop there'.
	self assert: self stopsInSum equals: #( 'Breakpoint' )
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testRemovingOneLeavesTheOther [

	| first |
	first := (self set: {  }) first.
	self set: { 'line' -> 5 }.
	self assert: (table removeBreakpoint: { 'breakpoint' -> (first at: 'id') } asDictionary) size equals: 1.
	self assert: self stopsInSum size equals: 3.
	table removeBreakpoint: Dictionary new.
	self assertEmpty: self stopsInSum
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testStopsInAnAccessor [

	self set: { 'selector' -> 'base' }.
	self assert: (self stopsIn: [ subject new base ]) size equals: 1
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testStopsOnTheNextStatementOnce [

	self set: { 'line' -> 2 }.
	self assert: ((self set: {  }) collect: [ :each | each at: 'line' ]) equals: #( 3 ).
	self assert: self stopsInSum equals: #( 'Breakpoint' )
]

{ #category : 'tests' }
PharoRelayBreakpointsTest >> testSurvivesTheSyntaxCacheBeingEmptied [

	self set: {  }.
	Smalltalk globals at: #ASTCache ifPresent: [ :cache | cache reset ].
	Smalltalk garbageCollect.
	self assert: (table listBreakpoints: nil) size equals: 1.
	table removeBreakpoint: Dictionary new.
	self assertEmpty: self stopsInSum
]
