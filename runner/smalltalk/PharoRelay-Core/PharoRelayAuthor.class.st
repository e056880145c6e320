"
In a process that works for the runner, my value says on whose behalf: 'human', the JSON that describes a topic, or 'relay' if the request names nobody. In any other process it is nil.

A forked process does not inherit my value. If it did, code that restarts the UI or a server would make all later edits its own.
"
Class {
	#name : 'PharoRelayAuthor',
	#superclass : 'DynamicVariable',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'evaluating' }
PharoRelayAuthor class >> of: request during: aBlock [

	^ self value: (request at: 'author' ifAbsent: [ 'relay' ]) during: [ PharoRelayCaller of: request during: aBlock ]
]
