"
I test the text of a chat and its links.
"
Class {
	#name : 'PharoRelayChatTextTest',
	#superclass : 'TestCase',
	#category : 'PharoRelay-UI-Tests',
	#package : 'PharoRelay-UI-Tests'
}

{ #category : 'helpers' }
PharoRelayChatTextTest >> linksIn: aString [

	| found text |
	found := OrderedCollection new.
	text := (PharoRelayChatText new browseWith: [ :code | found add: code ]) withLinks: aString.
	self assert: text string equals: aString.
	text runs runsAndValuesDo: [ :length :attributes | attributes do: [ :each | each actOnClickBlock value ] ].
	^ found asArray
]

{ #category : 'tests' }
PharoRelayChatTextTest >> testClassesAndMethodsAreLinks [

	self
		assert: (self linksIn: 'See `Point`, @Point>>x, Point class >> #x:y: and Point>>+.')
		equals: { Point. Point >> #x. Point class >> #x:y:. Point >> #+ }
]

{ #category : 'tests' }
PharoRelayChatTextTest >> testInheritedMethodLeadsToItsOwner [

	self assert: (self linksIn: 'Point>>yourself') equals: { Point lookupSelector: #yourself }
]

{ #category : 'tests' }
PharoRelayChatTextTest >> testMissingMethodLeadsToItsClass [

	self assert: (self linksIn: 'Point>>noSuchMethod') equals: { Point }
]

{ #category : 'tests' }
PharoRelayChatTextTest >> testOtherWordsStayText [

	self assert: (self linksIn: 'NoSuchClass, Smalltalk, aPoint, Pointless, é Ω and <a href="x">') equals: #(  )
]

{ #category : 'tests' }
PharoRelayChatTextTest >> testProseAfterAClassIsNotPartOfIt [

	self assert: (self linksIn: 'The Point classes, and the Rectangle class') equals: { Point. Rectangle }
]
