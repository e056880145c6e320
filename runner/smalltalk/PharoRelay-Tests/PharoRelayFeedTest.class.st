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
PharoRelayFeedTest >> keysBy: author since: number [

	^ (((feed authorsSince: number) at: 'keys') at: author ifAbsent: [ #(  ) ]) asSet
]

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
PharoRelayFeedTest >> testDefinitionHasItsLastAuthor [

	PharoRelayAuthor value: 'first' during: [
		scratch compile: 'a ^ 1' classified: #accessing.
		scratch class compile: 'b ^ 1' classified: #accessing ].
	PharoRelayAuthor value: 'second' during: [ scratch removeSelector: #a ].
	self assert: (self keysBy: 'first' since: 0) equals: #( 'PharoRelayFeedScratch class>>b' ) asSet.
	self assert: (self keysBy: 'second' since: 0) equals: #( 'PharoRelayFeedScratch>>a' ) asSet.
	self assertEmpty: (self keysBy: 'second' since: ((feed authorsSince: 0) at: 'latest'))
]

{ #category : 'tests' }
PharoRelayFeedTest >> testMethodIsNoted [

	scratch compile: 'answer ^ 42' classified: #accessing.
	self assert: ((self noted: 'package') includes: 'PharoRelay-FeedScratch')
]

{ #category : 'tests' }
PharoRelayFeedTest >> testRenamedClassTakesItsMethodsAlong [

	scratch compile: 'a ^ 1' classified: #accessing.
	PharoRelayAuthor value: 'renamer' during: [ scratch rename: #PharoRelayFeedRenamed ].
	self
		assert: (self keysBy: 'renamer' since: 0)
		equals: #( 'PharoRelayFeedScratch' 'PharoRelayFeedScratch>>a' 'PharoRelayFeedRenamed' 'PharoRelayFeedRenamed>>a' ) asSet
]
