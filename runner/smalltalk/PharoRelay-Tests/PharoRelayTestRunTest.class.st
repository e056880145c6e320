"
I check how a test's end is told. My examples are run by my tests, and are not tests themselves.
"
Class {
	#name : 'PharoRelayTestRunTest',
	#superclass : 'TestCase',
	#category : 'PharoRelay-Tests',
	#package : 'PharoRelay-Tests'
}

{ #category : 'examples' }
PharoRelayTestRunTest >> failsAsExpected [

	<expectedFailure>
	self assert: false
]

{ #category : 'helpers' }
PharoRelayTestRunTest >> outcomeOf: selector [
	"An environment of its own keeps the example from counting against the test that runs it."

	| outcome |
	DefaultExecutionEnvironment beActiveDuring: [ outcome := PharoRelayScripts runTest: (self class selector: selector) ].
	^ self summaryOf: outcome
]

{ #category : 'examples' }
PharoRelayTestRunTest >> passesUnexpectedly [

	<expectedFailure>
	self assert: true
]

{ #category : 'helpers' }
PharoRelayTestRunTest >> summaryOf: outcome [

	^ (outcome at: 'kind') -> (outcome at: 'message' ifAbsent: [ nil ])
]

{ #category : 'tests' }
PharoRelayTestRunTest >> testExpectationsAreKept [

	self assert: (self outcomeOf: #failsAsExpected) key equals: 'expectedFailure'.
	self assert: (self outcomeOf: #passesUnexpectedly) key equals: 'unexpectedPass'.
	self assert: (self outcomeOf: #skip) key equals: 'skipped'
]

{ #category : 'tests' }
PharoRelayTestRunTest >> testFirstFaultIsKept [

	self
		assert: (self summaryOf: (PharoRelayScripts faultIn: [ [ TestFailure signal: 'First' ] ensure: [ Error signal: 'Second' ] ]))
		equals: 'failure' -> 'TestFailure: First'
]

{ #category : 'tests' }
PharoRelayTestRunTest >> testHaltIsAnError [

	self assert: (self summaryOf: (PharoRelayScripts faultIn: [ Halt now ])) equals: 'error' -> 'Halt'
]

{ #category : 'tests' }
PharoRelayTestRunTest >> testOnlyTestsAreRun [

	self should: [ PharoRelayScripts runTests: { 'className' -> self class name. 'selector' -> 'yourself' } asDictionary ] raise: NotFound
]

{ #category : 'tests' }
PharoRelayTestRunTest >> testWarningIsAnError [

	self assert: (self outcomeOf: #warns) equals: 'error' -> 'Warning: Careful'
]

{ #category : 'examples' }
PharoRelayTestRunTest >> warns [

	Warning signal: 'Careful'
]
