"
I check that results are kept, dropped, walked and asked for. I use a table of my own, so the user's results stay.
"
Class {
	#name : 'PharoRelayObjectsTest',
	#superclass : 'TestCase',
	#instVars : [
		'table'
	],
	#category : 'PharoRelay-Tests',
	#package : 'PharoRelay-Tests'
}

{ #category : 'helpers' }
PharoRelayObjectsTest >> evaluate: source [

	^ table evaluateAndKeep: { 'handle' -> 'h'. 'source' -> source. 'limit' -> 100 } asDictionary
]

{ #category : 'helpers' }
PharoRelayObjectsTest >> read: handle path: path [

	^ table readSlots: { 'handle' -> handle. 'path' -> path. 'offset' -> 0. 'count' -> 50 } asDictionary
]

{ #category : 'running' }
PharoRelayObjectsTest >> setUp [

	super setUp.
	table := PharoRelayObjects new
]

{ #category : 'helpers' }
PharoRelayObjectsTest >> slotsOf: anObject from: offset [

	^ (((PharoRelayMirror on: anObject) pageFrom: offset count: 2) at: 'slots') collect: [ :each |
		  (each at: 'name') asString , '=' , (each at: 'text') ]
]

{ #category : 'tests' }
PharoRelayObjectsTest >> testBrowseIsRecorded [

	| ref |
	ref := ((self evaluate: 'pharo browse: Point >> #x') at: 'requests') first at: 'ref'.
	self assert: (ref at: 'className') equals: #Point.
	self assert: (ref at: 'selector') equals: #x.
	self deny: (ref at: 'classSide').
	self should: [ self evaluate: 'pharo browse: 3' ] raise: Error
]

{ #category : 'tests' }
PharoRelayObjectsTest >> testCollectionsShowTheirElements [

	self assert: (self slotsOf: (OrderedCollection with: 7) from: OrderedCollection instSize) equals: #( '1=7' ).
	self assert: (self slotsOf: (Set with: 7) from: Set instSize) equals: #( '1=7' ).
	self assert: (self slotsOf: { #a -> 7 } asDictionary from: Dictionary instSize) equals: #( '#a=7' )
]

{ #category : 'tests' }
PharoRelayObjectsTest >> testElementsComeInPages [

	self assert: (self slotsOf: #( 7 8 9 ) from: 0) equals: #( '1=7' '2=8' ).
	self assert: (self slotsOf: #( 7 8 9 ) from: 2) equals: #( '3=9' ).
	self assertEmpty: (self slotsOf: #( 7 8 9 ) from: 4)
]

{ #category : 'tests' }
PharoRelayObjectsTest >> testInspectKeepsItsObject [

	| handle |
	handle := ((self evaluate: 'pharo inspect: 3 @ 4. nil') at: 'requests') first at: 'handle'.
	self assert: (((self read: handle path: #(  )) at: 'found') at: 'className') equals: #Point.
	self should: [ self evaluate: '21 timesRepeat: [ pharo inspect: 1 ]' ] raise: Error
]

{ #category : 'tests' }
PharoRelayObjectsTest >> testOldestIsDropped [

	0 to: PharoRelayObjects capacity do: [ :each | table keep: each as: each printString ].
	self assert: ((self read: '0' path: #(  )) at: 'missing') equals: 'object'.
	self assert: ((self read: '1' path: #(  )) includesKey: 'found')
]

{ #category : 'tests' }
PharoRelayObjectsTest >> testReadingSendsNoMessages [
	"A ProtoObject fails on almost any."

	self assert: (self slotsOf: { ProtoObject new } from: 0) equals: #( '1=a ProtoObject' )
]

{ #category : 'tests' }
PharoRelayObjectsTest >> testResultIsWalked [

	self assert: ((self evaluate: '3 @ 4') at: 'className') equals: #Point.
	self assert: (((self read: 'h' path: #( 1 )) at: 'found') at: 'text') equals: '4'.
	self assert: ((self read: 'h' path: #( 2 )) at: 'missing') equals: 'slot'
]
