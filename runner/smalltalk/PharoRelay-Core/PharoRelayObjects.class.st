"
I keep the results of the latest evaluations, so that a device can look into them.

The runner sends my class `value:` with a Dictionary whose `op` names one of my operations. I hold a bounded number of objects, dropping the oldest, and none from an earlier launch. Evaluate `PharoRelayObjects reset` to let go of them all.
"
Class {
	#name : 'PharoRelayObjects',
	#superclass : 'Object',
	#instVars : [
		'mutex',
		'session',
		'kept'
	],
	#classInstVars : [
		'current'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'accessing' }
PharoRelayObjects class >> capacity [

	^ 100
]

{ #category : 'accessing' }
PharoRelayObjects class >> current [

	(current isNil or: [ current isStale ]) ifTrue: [ current := self new ].
	^ current
]

{ #category : 'initialization' }
PharoRelayObjects class >> reset [

	current := nil
]

{ #category : 'evaluating' }
PharoRelayObjects class >> value: request [

	| table guard |
	table := self current.
	guard := (request at: 'op') = 'evaluateAndKeep' ifTrue: [ PharoRelayOutput ] ifFalse: [ PharoRelayScripts ].
	^ guard
		  guard: [ PharoRelayAuthor of: request during: [ table perform: ((request at: 'op') , ':') asSymbol with: request ] ]
		  for: request
]

{ #category : 'operations' }
PharoRelayObjects >> evaluateAndKeep: request [

	| handle pharo compiler result text |
	handle := request at: 'handle'.
	pharo := PharoRelayRequests new.
	compiler := OpalCompiler new.
	compiler bindings: { #pharo -> pharo } asDictionary.
	result := compiler evaluate: (request at: 'source').
	text := result printStringLimitedTo: (request at: 'limit').
	self keep: result as: handle.
	^ {
		  'className' -> result class name.
		  'text' -> text.
		  'requests' -> (pharo keepIn: self under: handle) } asDictionary
]

{ #category : 'private' }
PharoRelayObjects >> find: request do: aBlock [
	"Give aBlock a mirror on the object that request names, or answer what is missing."

	| entry mirror |
	entry := mutex critical: [ kept detect: [ :each | each key = (request at: 'handle') ] ifNone: [ nil ] ].
	entry ifNil: [ ^ { 'missing' -> 'object' } asDictionary ].
	mirror := PharoRelayMirror on: entry value.
	(request at: 'path') do: [ :index |
		index < mirror slotCount ifFalse: [ ^ { 'missing' -> 'slot' } asDictionary ].
		mirror := (mirror slotAt: index) value ].
	^ { 'found' -> (aBlock value: mirror) } asDictionary
]

{ #category : 'initialization' }
PharoRelayObjects >> initialize [

	super initialize.
	mutex := Mutex new.
	session := Smalltalk session.
	kept := OrderedCollection new
]

{ #category : 'testing' }
PharoRelayObjects >> isStale [

	^ session ~~ Smalltalk session
]

{ #category : 'adding' }
PharoRelayObjects >> keep: anObject as: handle [

	mutex critical: [
		kept removeAllSuchThat: [ :each | each key = handle ].
		kept addLast: handle -> anObject.
		kept size > self class capacity ifTrue: [ kept removeFirst ] ]
]

{ #category : 'operations' }
PharoRelayObjects >> openInspector: request [

	^ self find: request do: [ :mirror |
		  UIManager default defer: [ mirror object inspect ].
		  nil ]
]

{ #category : 'operations' }
PharoRelayObjects >> printObject: request [

	^ self find: request do: [ :mirror | mirror object printStringLimitedTo: (request at: 'limit') ]
]

{ #category : 'operations' }
PharoRelayObjects >> readSlots: request [

	^ self find: request do: [ :mirror | mirror pageFrom: (request at: 'offset') count: (request at: 'count') ]
]
