"
I check that real changes reach a feed of my own.
"
Class {
	#name : 'PharoRelayFeedTest',
	#superclass : 'TestCase',
	#instVars : [
		'feed',
		'scratch'
	],
	#category : 'PharoRelay-Tests',
	#package : 'PharoRelay-Tests'
}

{ #category : 'helpers' }
PharoRelayFeedTest >> noted: key [

	^ (((feed newsSince: 0 waiting: 0) at: 'changes') collect: [ :each | each at: key ]) asSet
]

{ #category : 'running' }
PharoRelayFeedTest >> setUp [

	super setUp.
	scratch := (Object << #PharoRelayFeedScratch package: 'PharoRelay-FeedScratch') install.
	feed := PharoRelayFeed new.
	feed start
]

{ #category : 'running' }
PharoRelayFeedTest >> tearDown [

	feed stop.
	scratch package removeFromSystem.
	super tearDown
]

{ #category : 'tests' }
PharoRelayFeedTest >> testAskIsGivenOnce [

	| news |
	feed ask: '@Object'.
	news := feed newsSince: 0 waiting: 0.
	self assert: ((news at: 'asked') at: 'mention') equals: '@Object'.
	self assert: ((feed newsSince: (news at: 'latest') waiting: 0) at: 'asked') isNil
]

{ #category : 'tests' }
PharoRelayFeedTest >> testAuthorIsNoted [

	PharoRelayAuthor value: 'relay' during: [ scratch compile: 'answer ^ 42' classified: #accessing ].
	self assert: ((self noted: 'by') includes: 'relay')
]

{ #category : 'tests' }
PharoRelayFeedTest >> testCommentIsNoted [

	scratch comment: 'Changed'.
	self assert: ((self noted: 'package') includes: 'PharoRelay-FeedScratch')
]

{ #category : 'tests' }
PharoRelayFeedTest >> testMethodIsNoted [

	scratch compile: 'answer ^ 42' classified: #accessing.
	self assert: ((self noted: 'package') includes: 'PharoRelay-FeedScratch')
]
