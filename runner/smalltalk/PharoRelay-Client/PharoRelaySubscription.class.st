"
I am a subscription to the runner's events that outlasts the runner. When it is lost I say so, and subscribe again once a runner is there.
"
Class {
	#name : 'PharoRelaySubscription',
	#superclass : 'Object',
	#instVars : [
		'name',
		'arguments',
		'eventBlock',
		'lostBlock',
		'call',
		'isWanted',
		'mutex'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'instance creation' }
PharoRelaySubscription class >> to: name with: arguments do: eventBlock ifLost: lostBlock [

	^ self new setName: name arguments: arguments do: eventBlock ifLost: lostBlock
]

{ #category : 'private' }
PharoRelaySubscription >> recover [

	mutex critical: [ call := nil ].
	lostBlock value.
	[
	1 second wait.
	isWanted and: [ PharoRelayConnection current isConnected not ] ] whileTrue.
	mutex critical: [ (isWanted and: [ call isNil ]) ifTrue: [ self subscribe ] ]
]

{ #category : 'initialization' }
PharoRelaySubscription >> setName: aString arguments: aDictionary do: aBlock ifLost: anotherBlock [

	name := aString.
	arguments := aDictionary.
	eventBlock := aBlock.
	lostBlock := anotherBlock.
	isWanted := false.
	mutex := Mutex new
]

{ #category : 'listening' }
PharoRelaySubscription >> start [

	mutex critical: [
		isWanted ifFalse: [
			isWanted := true.
			self subscribe ] ]
]

{ #category : 'listening' }
PharoRelaySubscription >> stop [

	mutex critical: [
		isWanted := false.
		call ifNotNil: [ call cancel ].
		call := nil ]
]

{ #category : 'private' }
PharoRelaySubscription >> subscribe [
	"Everyone shares my process, so it is the user's even if an agent was the first to need it."

	PharoRelayCaller value: nil during: [
		call := PharoRelayConnection current
			        subscribe: name
			        with: arguments
			        do: eventBlock
			        ifEnded: [ :error | self recover ] ]
]
