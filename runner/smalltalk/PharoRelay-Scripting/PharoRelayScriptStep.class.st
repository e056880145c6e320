"
I run my items one after another ('seq') or at once ('para').
"
Class {
	#name : 'PharoRelayScriptStep',
	#superclass : 'PharoRelayScriptPart',
	#instVars : [
		'kind',
		'items',
		'timeoutHandler'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'converting' }
PharoRelayScriptStep >> asPlan [

	^ super asPlan
		  at: kind put: (items collect: [ :each | each asPlan ]);
		  yourself
]

{ #category : 'private' }
PharoRelayScriptStep >> itemNames [

	^ self subclassResponsibility
]

{ #category : 'accessing' }
PharoRelayScriptStep >> items [

	^ items
]

{ #category : 'initialization' }
PharoRelayScriptStep >> kind: aString items: aCollection [

	kind := aString.
	items := aCollection asArray
]

{ #category : 'timeouts' }
PharoRelayScriptStep >> onTimeout: aBlock [
	"aBlock gets the step and the PharoRelayStepTimeout. It wins over the handler of the run.
	It runs as whoever set it, so that an agent's block is never taken for the user's."

	| author |
	author := PharoRelayCaller value.
	timeoutHandler := [ :step :timeout | PharoRelayCaller value: author during: [ aBlock cull: step cull: timeout ] ]
]

{ #category : 'printing' }
PharoRelayScriptStep >> printOn: aStream [

	aStream << kind << ': ' << (', ' join: self itemNames)
]

{ #category : 'timeouts' }
PharoRelayScriptStep >> retry [
	"Run my unfinished topics again, and then the steps that waited for me. This blocks."

	self startedRun resumeAt: path; wait
]

{ #category : 'accessing' }
PharoRelayScriptStep >> stepResult [

	^ self state = #done ifTrue: [ self result ]
]

{ #category : 'private' }
PharoRelayScriptStep >> timeoutHandler [

	^ timeoutHandler
]

{ #category : 'timeouts' }
PharoRelayScriptStep >> waitTimeoutSeconds: aNumber [

	settings orchestrationStepWaitTimeoutSeconds: aNumber
]
