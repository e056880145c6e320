"
My value is the PharoRelayOutput of the request that the active process works for, or nil. A forked process inherits it.
"
Class {
	#name : 'PharoRelayCurrentOutput',
	#superclass : 'DynamicVariable',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'testing' }
PharoRelayCurrentOutput class >> isInheritable [

	^ true
]

{ #category : 'inheriting' }
PharoRelayCurrentOutput >> installValue: output intoForked: process from: owner [

	super installValue: output intoForked: process from: owner.
	output watch: process
]
