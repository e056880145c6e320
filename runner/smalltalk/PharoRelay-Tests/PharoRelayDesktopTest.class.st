Class {
	#name : 'PharoRelayDesktopTest',
	#superclass : 'TestCase',
	#instVars : [
		'desktop',
		'feed',
		'debugger',
		'window',
		'log'
	],
	#category : 'PharoRelay-Tests',
	#package : 'PharoRelay-Tests'
}

{ #category : 'helpers' }
PharoRelayDesktopTest >> doOneCycleWhile: aBlock [
	"Stands for Morphic's loop, which is known by this selector."

	[ aBlock value. log add: #drew ] ensure: [ log add: #unwound ]
]

{ #category : 'helpers' }
PharoRelayDesktopTest >> handOver [

	| id |
	id := desktop handOver: (desktop idOf: window) copy to: 'desktop test'.
	^ id ifNotNil: [ debugger sessions detect: [ :each | each id = id ] ]
]

{ #category : 'helpers' }
PharoRelayDesktopTest >> openOnScreen: source [

	window := PharoRelayFakeWindow on: [ self doOneCycleWhile: [ OpalCompiler new receiver: self; evaluate: source ] ]
]

{ #category : 'running' }
PharoRelayDesktopTest >> setUp [

	super setUp.
	feed := PharoRelayFeed new.
	debugger := PharoRelayDebugger new.
	desktop := PharoRelayDesktop new feed: feed debugger: debugger.
	log := OrderedCollection new
]

{ #category : 'running' }
PharoRelayDesktopTest >> tearDown [

	window close.
	debugger sessions do: [ :each | each close: #dropped because: 'Dropped.' ].
	super tearDown
]

{ #category : 'tests' }
PharoRelayDesktopTest >> testAskingLeavesTheProcessWithItsWindow [

	self openOnScreen: '1 / 0'.
	desktop askAbout: window.
	self
		assert: (((feed newsSince: 0 waiting: 0) at: 'asked') at: 'mention')
		equals: '@debugger:' , (desktop idOf: window).
	self assert: window session interruptedProcess isSuspended
]

{ #category : 'tests' }
PharoRelayDesktopTest >> testClosedWindowHasNothingToHandOver [

	self openOnScreen: '1 / 0'.
	window close.
	self assert: self handOver isNil
]

{ #category : 'tests' }
PharoRelayDesktopTest >> testForkedProcessRunsToItsEnd [

	| session |
	window := PharoRelayFakeWindow on: [ Error signal: 'Once'. log add: #after ].
	session := self handOver.
	session resumeWithin: 3000.
	self assert: (session info at: 'text') equals: 'The process ran to its end.'.
	self assert: log asArray equals: #( after )
]

{ #category : 'tests' }
PharoRelayDesktopTest >> testOpeningIsReportedOnce [

	| news |
	self openOnScreen: '1 / 0'.
	desktop noteOpened: window.
	news := feed newsSince: 0 waiting: 0.
	self assert: ((news at: 'opened') at: 'reason') equals: 'ZeroDivide'.
	desktop noteOpened: window.
	self assert: ((feed newsSince: (news at: 'latest') waiting: 0) at: 'opened') isNil
]

{ #category : 'tests' }
PharoRelayDesktopTest >> testProcessThatIsLetGoNeverDrawsAgain [

	| process session |
	self openOnScreen: 'Error signal. 100 milliSeconds wait. log add: #after'.
	process := window session interruptedProcess.
	session := self handOver.
	session resumeWithin: 0.
	[ process isTerminated ] whileFalse: [ 10 milliSeconds wait ].
	self assert: log asArray equals: #( after unwound )
]

{ #category : 'tests' }
PharoRelayDesktopTest >> testTopicGetsThatVeryProcessOnce [

	| process session |
	self openOnScreen: 'log add: #before. nil missing. log add: #after'.
	process := window session interruptedProcess.
	session := self handOver.
	window close.
	self assert: process isSuspended.
	self assert: (session info at: 'text') equals: '#missing was sent to nil'.
	self assert: self handOver isNil.
	session return: nil from: session frames first within: 3000.
	self assert: process isTerminated.
	self assert: log asArray equals: #( before unwound )
]
