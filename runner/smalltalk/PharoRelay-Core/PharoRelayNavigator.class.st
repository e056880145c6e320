"
I find a way around the code: text in sources, the hierarchy, selectors, the uses of a variable and the earlier versions of a method. I change nothing.
"
Class {
	#name : 'PharoRelayNavigator',
	#superclass : 'PharoRelayAnalyzer',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'private' }
PharoRelayNavigator class >> addTreeOf: class depth: depth to: rows [

	rows add: (self rowOf: class depth: depth).
	((class subclasses reject: [ :each | each isMeta ]) sorted: [ :a :b | a name <= b name ]) do: [ :each |
		self addTreeOf: each depth: depth + 1 to: rows ]
]

{ #category : 'navigating' }
PharoRelayNavigator class >> hierarchy: request [

	| class rows |
	class := (self ownerOf: request) instanceSide.
	rows := OrderedCollection new.
	class allSuperclasses reverseDo: [ :each | rows add: (self rowOf: each depth: rows size) ].
	self addTreeOf: class depth: rows size to: rows.
	^ {
		  'rows' -> (rows first: (rows size min: (request at: 'limit'))).
		  'count' -> rows size.
		  'users' -> (class isTrait ifTrue: [ class users asArray collect: [ :each | each name asString ] ] ifFalse: [ #(  ) ]) } asDictionary
]

{ #category : 'navigating' }
PharoRelayNavigator class >> methodVersions: request [
	"The newest first, as the changes file has them."

	| owner method records |
	owner := self ownerOf: request.
	method := owner compiledMethodAt: (request at: 'selector') asSymbol ifAbsent: [
		          NotFound new signal: owner name , ' has no method ' , (request at: 'selector') , '. It may be inherited, or on the other side.' ].
	records := SourceFiles changeRecordsFor: method.
	^ {
		  'count' -> records size.
		  'versions' -> ((records first: (records size min: (request at: 'limit'))) collect: [ :each |
			   { 'stamp' -> (each stamp ifNil: [ '' ]) asString. 'source' -> each string } asDictionary ]) } asDictionary
]

{ #category : 'private' }
PharoRelayNavigator class >> rowOf: class depth: depth [

	^ {
		  'name' -> class name asString.
		  'depth' -> depth.
		  'package' -> class package name asString.
		  'variables' -> (class instVarNames collect: [ :each | each asString ] as: Array).
		  'traits' -> (class traits collect: [ :each | each name asString ] as: Array) } asDictionary
]

{ #category : 'navigating' }
PharoRelayNavigator class >> searchSource: request [
	"Answer each line of a method or of a class comment that has the text, in any case."

	| text hits |
	text := (request at: 'text') asLowercase.
	hits := OrderedCollection new.
	(self codeIn: request) do: [ :code |
		| source |
		source := code isBehavior ifTrue: [ code comment ] ifFalse: [ code sourceCode ].
		(source asLowercase includesSubstring: text) ifTrue: [
			source lines doWithIndex: [ :line :number |
				(line asLowercase includesSubstring: text) ifTrue: [
					hits add: { 'name' -> (self nameOf: code). 'line' -> number. 'text' -> (line trimBoth contractTo: 200) } asDictionary.
					hits size >= (request at: 'limit') ifTrue: [ ^ hits ] ] ] ] ].
	^ hits
]

{ #category : 'navigating' }
PharoRelayNavigator class >> selectorsLike: request [
	"Answer the selectors that begin with the prefix, nearest first. Look in no further class or trait once there are enough."

	| owner prefix found |
	owner := (PharoRelayReader ownerOf: request) ifNil: [ ^ #(  ) ].
	prefix := request at: 'prefix'.
	found := OrderedCollection new.
	owner withAllSuperclasses do: [ :class |
		{ class } , class allTraits asArray do: [ :each |
			(each localSelectors asArray select: [ :selector | prefix isEmpty or: [ selector beginsWith: prefix ] ]) sorted do: [ :selector |
				found addIfNotPresent: selector asString.
				found size >= (request at: 'limit') ifTrue: [ ^ found ] ].
			found size >= (request at: 'enough') ifTrue: [ ^ found ] ] ].
	^ found
]

{ #category : 'navigating' }
PharoRelayNavigator class >> variableUses: request [

	| owner name variable methods |
	owner := self ownerOf: request.
	name := request at: 'variable'.
	variable := (owner lookupVar: name asSymbol) ifNil: [
		            NotFound new signal: owner name , ' has no variable ' , name , '. Check the name and the side.' ].
	methods := variable usingMethods asIdentitySet asArray.
	^ {
		  'readers' -> (methods select: [ :each | variable isReadIn: each ] thenCollect: [ :each | self nameOf: each ]).
		  'writers' -> (methods select: [ :each | variable isWrittenIn: each ] thenCollect: [ :each | self nameOf: each ]) } asDictionary
]
