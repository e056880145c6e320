"
I am the way in for the pharo-relay runner, which sends me `value:` with a Dictionary whose `op` says what to do.

The runner loads me. To be rid of me, evaluate `PharoRelayFeed reset` and remove the PharoRelay packages.
"
Class {
	#name : 'PharoRelay',
	#superclass : 'Object',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'evaluating' }
PharoRelay class >> value: request [

	| op guard |
	op := request at: 'op'.
	op = 'start' ifTrue: [
		request at: 'host' ifPresent: [ :name | PharoRelayAccess allowHost: name ].
		PharoRelayAccess protect.
		^ PharoRelayFeed current start ].
	op = 'claim' ifTrue: [ ^ PharoRelayFeed current claim: (request at: 'packages') ].
	op = 'authors' ifTrue: [ ^ PharoRelayFeed current authorsSince: (request at: 'since') ].
	op = 'news' ifTrue: [ ^ PharoRelayFeed current newsSince: (request at: 'since') waiting: (request at: 'waitMs') ].
	guard := (#( 'evaluate' 'runTests' ) includes: op) ifTrue: [ PharoRelayOutput ] ifFalse: [ PharoRelayScripts ].
	^ guard
		  guard: [ PharoRelayAuthor of: request during: [ PharoRelayScripts perform: (op , ':') asSymbol with: request ] ]
		  for: request
]
