"
My subclasses are the arguments of the blocks that build scripts. Each fills one PharoRelayOrchestration.
"
Class {
	#name : 'PharoRelayScriptBuilder',
	#superclass : 'Object',
	#instVars : [
		'script'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'building' }
PharoRelayScriptBuilder class >> build: aBlock [

	| builder |
	builder := self new.
	aBlock value: builder.
	^ builder script
]

{ #category : 'private' }
PharoRelayScriptBuilder >> add: aStep of: itemClass madeBy: selector [

	(aStep items isNotEmpty and: [ aStep items allSatisfy: [ :each | each isKindOf: itemClass ] ]) ifFalse: [
		PharoRelayScriptError invalid: 'A step needs one or more items, each made by ' , selector , '. Check the periods between them.' ].
	^ script steps add: aStep
]

{ #category : 'initialization' }
PharoRelayScriptBuilder >> initialize [

	super initialize.
	script := PharoRelayOrchestration new
]

{ #category : 'building' }
PharoRelayScriptBuilder >> name: aString [

	script name: aString
]

{ #category : 'accessing' }
PharoRelayScriptBuilder >> script [

	^ script
]

{ #category : 'accessing' }
PharoRelayScriptBuilder >> settings [

	^ script settings
]

{ #category : 'building' }
PharoRelayScriptBuilder >> sharedDirectoryPath: aPath [

	script sharedDirectoryPath: aPath
]
