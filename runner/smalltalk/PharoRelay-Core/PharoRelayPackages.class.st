"
I remember which version of each PharoRelay package a runner has loaded. That is saved with the image, so an unchanged package is loaded once.

Each version is kept with the methods that it brought. If anybody has changed them since, the package no longer counts as that version.
"
Class {
	#name : 'PharoRelayPackages',
	#superclass : 'Object',
	#classInstVars : [
		'loaded'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'operations' }
PharoRelayPackages class >> confirmVersion: request [
	"Any other version is forgotten, since the import that follows may fail halfway."

	| name |
	name := request at: 'package'.
	(self loaded at: name ifAbsent: [ ^ false ]) = (self markOf: name version: (request at: 'version')) ifTrue: [ ^ true ].
	self loaded removeKey: name.
	^ false
]

{ #category : 'private' }
PharoRelayPackages class >> loaded [

	^ loaded ifNil: [ loaded := Dictionary new ]
]

{ #category : 'private' }
PharoRelayPackages class >> markOf: name version: version [
	"Each source that Pharo accepts gets a pointer of its own."

	^ Smalltalk globals organization packageNamed: name ifPresent: [ :package |
		  { version. (package methods collect: [ :each | each sourcePointer ] as: Array) sort } ]
]

{ #category : 'recording' }
PharoRelayPackages class >> note: name version: version [

	self loaded at: name put: (self markOf: name version: version)
]

{ #category : 'operations' }
PharoRelayPackages class >> noteVersion: request [

	self note: (request at: 'package') version: (request at: 'version').
	^ nil
]

{ #category : 'evaluating' }
PharoRelayPackages class >> value: request [

	^ self perform: ((request at: 'op') , ':') asSymbol with: request
]
