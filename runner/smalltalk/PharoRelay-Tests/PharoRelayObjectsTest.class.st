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
PharoRelayObjectsTest >> elementsOf: anObject [

	^ (((PharoRelayMirror on: anObject) pageFrom: 0 count: 100000) at: 'slots')
		  select: [ :each | (each at: 'kind') = 'element' ]
		  thenCollect: [ :each | (each at: 'name') , '=' , (each at: 'text') ]
]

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
	self assert: (self elementsOf: (Heap with: 7)) equals: #( '1=7' ).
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
PharoRelayObjectsTest >> testEveryDictionaryShowsItsKeys [

	{ Dictionary. IdentityDictionary. SmallDictionary. SmallIdentityDictionary. OrderedDictionary. OrderedIdentityDictionary.
	WeakKeyDictionary. WeakIdentityKeyDictionary. WeakValueDictionary. WeakIdentityValueDictionary } do: [ :class |
		| dictionary |
		dictionary := class new.
		dictionary at: #a put: 1; at: #gone put: 2; at: #b put: nil; removeKey: #gone.
		self assert: (self elementsOf: dictionary) sorted equals: #( '#a=1' '#b=nil' ) ].
	self assert: ((self elementsOf: Smalltalk globals) includes: '#Point=Point').
	self assert: ((self elementsOf: Point methodDict) includes: '#x=a CompiledMethod').
	self assert: (self elementsOf: Point methodDict) size equals: Point methodDict size.
	self assert: (self elementsOf: #( a a ) asBag) equals: #( '#a=2' )
]

{ #category : 'tests' }
PharoRelayObjectsTest >> testHandleIsGivenAnew [

	table keep: 1 as: 'h'; keep: 2 as: 'h'.
	self assert: (((self read: 'h' path: #(  )) at: 'found') at: 'text') equals: '2'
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
PharoRelayObjectsTest >> testOrderedDictionaryKeepsItsOrder [

	| dictionary |
	dictionary := OrderedDictionary new.
	#( 'z' 'a' 'm' ) do: [ :each | dictionary at: each put: 0 ].
	dictionary at: 'a' copy put: 1.
	self assert: (self elementsOf: dictionary) equals: #( '''z''=0' '''a''=1' '''m''=0' )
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

{ #category : 'tests' }
PharoRelayObjectsTest >> testUninitializedCollectionsAreEmpty [

	{ Set. WeakSet. Dictionary. SmallDictionary. OrderedDictionary. OrderedCollection. Heap. Bag } do: [ :class |
		self assertEmpty: (self elementsOf: class basicNew) ]
]

{ #category : 'tests' }
PharoRelayObjectsTest >> testWeakCollectionsHideEmptySlots [

	| collections values |
	collections := { WeakSet. WeakIdentitySet. WeakOrderedCollection. WeakArray } collect: [ :class | class with: 7 with: Object new ].
	values := WeakValueDictionary new at: 1 put: 7; at: 2 put: Object new; yourself.
	Smalltalk garbageCollect.
	collections , { values } do: [ :each | self assert: (self elementsOf: each) equals: #( '1=7' ) ].
	self assert: (self elementsOf: (Set with: nil)) equals: #( '1=nil' ).
	self assert: (self elementsOf: { nil }) equals: #( '1=nil' )
]
