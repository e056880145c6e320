"
The runner refused a call, or failed at it. My `code` is a String such as 'notFound' or 'forbidden'.
"
Class {
	#name : 'PharoRelayError',
	#superclass : 'Error',
	#instVars : [
		'code'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'signalling' }
PharoRelayError class >> code: aString signal: text [

	^ (self new code: aString) signal: text
]

{ #category : 'accessing' }
PharoRelayError >> code [

	^ code ifNil: [ 'failed' ]
]

{ #category : 'accessing' }
PharoRelayError >> code: aString [

	code := aString
]
