"
I note which statements of one method run. While I do, its class holds a copy that tells me before each statement.

Pharo's CoverageCollector counts a whole block as run once it is entered, and its links put the old method back over an edit made meanwhile.
"
Class {
	#name : 'PharoRelayCoverage',
	#superclass : 'PharoRelayAnalyzer',
	#instVars : [
		'method',
		'copies',
		'starts',
		'executed'
	],
	#classInstVars : [
		'runs'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'private' }
PharoRelayCoverage class >> canMeasure: code [
	"A primitive runs none of its statements when it succeeds, and an FFI call replaces its own method."

	^ code isCompiledMethod and: [
		  (code methodClass instanceSide inheritsFrom: TestCase) not and: [
			  code parseTree isPrimitive not and: [
				  code parseTree statements notEmpty and: [ code messages noneSatisfy: [ :each | each beginsWith: 'ffiCall' ] ] ] ] ]
]

{ #category : 'private' }
PharoRelayCoverage class >> endRunsOn: code [
	"A second run would take the first one's copy for the original, and leave it installed."

	self runs copy keysAndValuesDo: [ :id :run |
		(run key anySatisfy: [ :each | each hasCopyIn: code ]) ifTrue: [
			run value terminate.
			self remove: id ] ]
]

{ #category : 'measuring' }
PharoRelayCoverage class >> finishCoverage: request [
	"Answer nil if the run has expired, or another has taken its methods."

	self runs at: (request at: 'run') ifPresent: [ :run | run value terminate ].
	^ self remove: (request at: 'run')
]

{ #category : 'private' }
PharoRelayCoverage class >> remove: id [

	^ (self runs removeKey: id ifAbsent: [ ^ nil ]) key collect: [ :each | each uninstall ]
]

{ #category : 'private' }
PharoRelayCoverage class >> runs [

	^ runs ifNil: [ runs := Dictionary new ]
]

{ #category : 'measuring' }
PharoRelayCoverage class >> startCoverage: request [
	"The probes go by themselves after a while, in case the runner never asks for the result."

	| methods probes expiry |
	self endRunsOn: (self codeNamedIn: request).
	methods := (self codeNamedIn: request) asIdentitySet asArray select: [ :each | self canMeasure: each ].
	probes := methods collect: [ :each | self new setMethod: each ].
	expiry := [
	          (Delay forMilliseconds: (request at: 'expiryMs')) wait.
	          self remove: (request at: 'run') ] forkAt: Processor userBackgroundPriority named: 'pharo-relay coverage'.
	self runs at: (request at: 'run') put: probes -> expiry.
	probes do: [ :each | each install ].
	^ nil
]

{ #category : 'testing' }
PharoRelayCoverage >> hasCopyIn: code [

	^ copies anySatisfy: [ :each | code identityIncludes: each value ]
]

{ #category : 'measuring' }
PharoRelayCoverage >> install [

	copies do: [ :each | self replace: each key with: each value ]
]

{ #category : 'private' }
PharoRelayCoverage >> probeBefore: statement [

	| probe |
	starts add: statement start.
	probe := (OpalCompiler new parse: 'probe 0 ran: ' , statement start printString) statements first.
	probe receiver: (probe receiver class value: self).
	^ probe
]

{ #category : 'private' }
PharoRelayCoverage >> probedCopyOf: original [
	"The copy keeps the original's source and properties, so that a sync finds no change and a stack shows the right expression."

	| tree copy |
	tree := original parseTree.
	(tree allChildren select: [ :each | each isSequence ]) do: [ :sequence |
		sequence statements: (sequence statements flatCollect: [ :each | { self probeBefore: each. each } ] as: OrderedCollection) ].
	copy := tree generateMethod.
	copy sourcePointer: original sourcePointer.
	original properties propertyKeysAndValuesDo: [ :key :value | key = #reflectiveMethod ifFalse: [ copy propertyAt: key put: value ] ].
	copy propertyAt: #ast put: tree.
	^ copy
]

{ #category : 'measuring' }
PharoRelayCoverage >> ran: start [
	"The same method may run for a server or a window meanwhile, which no test has covered."

	(executed includes: start) ifTrue: [ ^ self ].
	(CurrentExecutionEnvironment value isTest or: [ PharoRelayAuthor value notNil ]) ifTrue: [ executed add: start ]
]

{ #category : 'private' }
PharoRelayCoverage >> replace: old with: new [

	| methods |
	methods := old methodClass methodDict.
	(methods at: old selector ifAbsent: [ nil ]) == old ifFalse: [ ^ false ].
	methods at: old selector put: new.
	^ true
]

{ #category : 'initialization' }
PharoRelayCoverage >> setMethod: aMethod [

	method := aMethod.
	starts := Set new.
	executed := IdentitySet new.
	copies := (self withTraitCopies: aMethod) collect: [ :each | each -> (self probedCopyOf: each) ]
]

{ #category : 'measuring' }
PharoRelayCoverage >> uninstall [
	"Answer what I noted. A method that was compiled meanwhile stays, and has no result."

	| name missed |
	name := self class nameOf: method.
	((copies collect: [ :each | self replace: each value with: each key ]) includes: false) ifTrue: [ ^ { 'name' -> name } asDictionary ].
	missed := starts reject: [ :each | executed includes: each ].
	^ {
		  'name' -> name.
		  'statements' -> starts size.
		  'ran' -> executed size.
		  'missedLines' -> (missed collect: [ :each | self class lineAt: each in: method sourceCode ]) asArray sorted } asDictionary
]

{ #category : 'private' }
PharoRelayCoverage >> withTraitCopies: aMethod [
	"Each user of a trait has a copy of its methods."

	| owner |
	owner := aMethod methodClass.
	owner isTrait ifFalse: [ ^ { aMethod } ].
	^ { aMethod } , (owner users asArray flatCollect: [ :user |
		   (user methods select: [ :each | each isFromTrait and: [ each originMethod == method ] ]) flatCollect: [ :each | self withTraitCopies: each ] ])
]
