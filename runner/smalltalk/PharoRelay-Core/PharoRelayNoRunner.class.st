"
No runner is connected, or the connection ended before the answer came.
"
Class {
	#name : 'PharoRelayNoRunner',
	#superclass : 'PharoRelayError',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'accessing' }
PharoRelayNoRunner >> code [

	^ 'offline'
]
