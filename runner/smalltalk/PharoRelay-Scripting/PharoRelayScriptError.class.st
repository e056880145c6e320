"
I say why a script cannot run, or why its run ended without a result.
"
Class {
	#name : 'PharoRelayScriptError',
	#superclass : 'PharoRelayError',
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'signalling' }
PharoRelayScriptError class >> invalid: text [

	^ self code: 'invalid' signal: text
]

{ #category : 'signalling' }
PharoRelayScriptError class >> noCounterpart: selector instead: remedy [

	^ self code: 'unsupported' signal: selector , ' has no counterpart in PharoRelay. ' , remedy
]
