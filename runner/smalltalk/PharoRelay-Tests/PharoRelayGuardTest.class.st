"
I check that evaluation ends, stays short and opens no debugger.
"
Class {
	#name : 'PharoRelayGuardTest',
	#superclass : 'TestCase',
	#category : 'PharoRelay-Tests',
	#package : 'PharoRelay-Tests'
}

{ #category : 'helpers' }
PharoRelayGuardTest >> evaluate: source [

	^ self evaluate: source within: 5000
]

{ #category : 'helpers' }
PharoRelayGuardTest >> evaluate: source within: milliseconds [

	^ PharoRelay value: { 'op' -> 'evaluate'. 'source' -> source. 'limit' -> 20. 'timeoutMs' -> milliseconds } asDictionary
]

{ #category : 'tests' }
PharoRelayGuardTest >> testBadSlotNameIsRefused [

	{ #( 'a b' ). #( '1a' ). #( '' ). #( 'self' ). #( 'a' 'a' ) } do: [ :names |
		self should: [ PharoRelayScripts checkSlotNames: names ] raise: Error ].
	PharoRelayScripts checkSlotNames: #( 'a' 'a_1' )
]

{ #category : 'tests' }
PharoRelayGuardTest >> testEndlessEnsureBlockIsStopped [

	self assert: ((self evaluate: '[ [ ] repeat ] ensure: [ Semaphore new wait ]' within: 500) at: 'timedOut')
]

{ #category : 'tests' }
PharoRelayGuardTest >> testEndlessLoopIsStopped [

	self assert: ((self evaluate: '[ ] repeat' within: 50) at: 'timedOut')
]

{ #category : 'tests' }
PharoRelayGuardTest >> testFaultsAreAnswers [

	#( '1 / 0' '3 +' 'NoSuchGlobalAnywhere new' 'Halt now' 'Warning signal' ) do: [ :source |
		self assert: ((self evaluate: source) includesKey: 'error') description: source ]
]

{ #category : 'tests' }
PharoRelayGuardTest >> testOutputIsCut [

	self assert: (((self evaluate: '(1 to: 10000) asArray') at: 'value') at: 'text') size < 40
]

{ #category : 'tests' }
PharoRelayGuardTest >> testSurrogateIsReplaced [

	| printed |
	printed := (self evaluate: 'WideString with: (Character value: 16rD800)') at: 'value'.
	self assert: (printed at: 'text') second codePoint equals: 16rFFFD
]

{ #category : 'tests' }
PharoRelayGuardTest >> testValueIsPrinted [

	| printed |
	printed := (self evaluate: '3 + 4') at: 'value'.
	self assert: (printed at: 'text') equals: '7'.
	self assert: (printed at: 'className') equals: #SmallInteger
]

{ #category : 'tests' }
PharoRelayGuardTest >> testWorkIsMarkedAsOurs [

	self assert: (((self evaluate: 'PharoRelayAuthor value') at: 'value') at: 'text') equals: 'relay' printString
]
