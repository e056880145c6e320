"
I am `pharo` in code that the built-in agent evaluates. I open nothing: I record what it would like the user to see.
"
Class {
	#name : 'PharoRelayRequests',
	#superclass : 'Object',
	#instVars : [
		'requests'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'requesting' }
PharoRelayRequests >> browse: aClassOrMethod [

	| owner ref |
	owner := (aClassOrMethod isKindOf: CompiledMethod)
		         ifTrue: [ aClassOrMethod methodClass ]
		         ifFalse: [ aClassOrMethod ].
	(owner isKindOf: ClassDescription) ifFalse: [ Error signal: 'browse: takes a class or a method, such as Point or Point >> #x' ].
	ref := { 'className' -> owner instanceSide name. 'classSide' -> owner isClassSide } asDictionary.
	owner == aClassOrMethod ifFalse: [ ref at: 'selector' put: aClassOrMethod selector ].
	self record: #browse -> ref.
	^ aClassOrMethod
]

{ #category : 'initialization' }
PharoRelayRequests >> initialize [

	super initialize.
	requests := OrderedCollection new
]

{ #category : 'requesting' }
PharoRelayRequests >> inspect: anObject [

	self record: #inspect -> anObject.
	^ anObject
]

{ #category : 'reporting' }
PharoRelayRequests >> keepIn: table under: prefix [
	"Answer my requests as the runner reads them, with the objects to inspect put in table."

	^ requests asArray withIndexCollect: [ :each :position |
		  | handle |
		  handle := prefix , '-' , position printString.
		  each key = #browse
			  ifTrue: [ { 'kind' -> 'browse'. 'ref' -> each value } asDictionary ]
			  ifFalse: [
				  table keep: each value as: handle.
				  (PharoRelayMirror on: each value) summary
					  at: 'kind' put: 'inspect';
					  at: 'handle' put: handle;
					  yourself ] ]
]

{ #category : 'private' }
PharoRelayRequests >> record: request [
	"A loop must not flood the user's screen, nor empty the table."

	requests size < 20 ifFalse: [ Error signal: 'One evaluation may ask to show 20 things at most' ].
	requests add: request
]
