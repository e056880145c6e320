"
I am a script or one of its steps. Once a run has started, I know my path in it, and ask the runner how I stand.
"
Class {
	#name : 'PharoRelayScriptPart',
	#superclass : 'Object',
	#instVars : [
		'settings',
		'directory',
		'run',
		'path'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'converting' }
PharoRelayScriptPart >> asPlan [

	| plan |
	plan := Dictionary new.
	directory ifNotNil: [ plan at: 'dir' put: directory ].
	settings orchestrationStepWaitTimeoutSeconds ifNotNil: [ :seconds | plan at: 'timeoutSeconds' put: seconds asFloat ].
	^ plan
]

{ #category : 'testing' }
PharoRelayScriptPart >> contains: aPath [

	^ path isEmpty or: [ aPath = path or: [ aPath beginsWith: path , '.' ] ]
]

{ #category : 'initialization' }
PharoRelayScriptPart >> initialize [

	super initialize.
	settings := PharoRelayScriptSettings new
]

{ #category : 'testing' }
PharoRelayScriptPart >> isTimedOut [

	^ self lastError isKindOf: PharoRelayStepTimeout
]

{ #category : 'private' }
PharoRelayScriptPart >> joinRun: aRun at: aPath [

	run := aRun.
	path := aPath.
	self parts withIndexDo: [ :each :index |
		each joinRun: aRun at: (aPath ifNotEmpty: [ aPath , '.' ] ifEmpty: [ '' ]) , (index - 1) printString ]
]

{ #category : 'accessing' }
PharoRelayScriptPart >> lastError [

	^ run ifNotNil: [ run errorIn: self ]
]

{ #category : 'accessing' }
PharoRelayScriptPart >> parts [
	"The scripts or steps directly below me."

	^ self subclassResponsibility
]

{ #category : 'private' }
PharoRelayScriptPart >> partsAround: indexes [
	"The parts that hold the topic at these zero-based indexes, from the innermost up to me."

	| inner |
	indexes ifEmpty: [ ^ { self } ].
	inner := self parts at: indexes first + 1 ifAbsent: [ ^ { self } ].
	^ (inner partsAround: indexes allButFirst) copyWith: self
]

{ #category : 'accessing' }
PharoRelayScriptPart >> path [

	^ path
]

{ #category : 'accessing' }
PharoRelayScriptPart >> result [
	"The result of my last finished step, or nil."

	^ run ifNotNil: [ run resultAt: path ]
]

{ #category : 'accessing' }
PharoRelayScriptPart >> settings [

	^ settings
]

{ #category : 'accessing' }
PharoRelayScriptPart >> sharedDirectoryPath [

	^ directory
]

{ #category : 'accessing' }
PharoRelayScriptPart >> sharedDirectoryPath: aPath [

	directory := aPath isString ifTrue: [ aPath ] ifFalse: [ aPath asFileReference fullName ]
]

{ #category : 'private' }
PharoRelayScriptPart >> startedRun [

	^ run ifNil: [ PharoRelayScriptError invalid: 'This script has not run yet. Send it run or forkRun.' ]
]

{ #category : 'accessing' }
PharoRelayScriptPart >> state [
	"One of #waiting, #running, #done, #failed, #cancelled and #skipped."

	^ run ifNil: [ #waiting ] ifNotNil: [ run stateAt: path ]
]

{ #category : 'private' }
PharoRelayScriptPart >> timeoutHandler [

	^ nil
]
