"
I read the topics of pharo-agentic-browser, for `pharo-relay topic adopt`. Its classes are looked up by name, since most images lack them, and some of its selectors differ between its versions.
"
Class {
	#name : 'PharoRelayEarlierTopics',
	#superclass : 'Object',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'private' }
PharoRelayEarlierTopics class >> ask: anObject firstOf: selectors [
	"Answer nil if it understands none of them."

	^ selectors
		  detect: [ :each | anObject respondsTo: each ]
		  ifFound: [ :selector | anObject perform: selector ]
		  ifNone: [ nil ]
]

{ #category : 'private' }
PharoRelayEarlierTopics class >> describeMessage: message [

	| kind |
	kind := message sender asString.
	message isThink ifTrue: [ kind := 'thought' ].
	message isApprovalRequest ifTrue: [ kind := 'approval' ].
	^ {
		  'kind' -> kind.
		  'text' -> (message text ifNil: [ '' ]) asString.
		  'seconds' -> ((self ask: message firstOf: #( lastUpdated timestamp )) ifNotNil: [ :time | time asUnixTime ]).
		  'answer' -> ((self ask: message firstOf: #( approvalOption approvalResponse )) ifNotNil: [ :option | option asString ]) } asDictionary
]

{ #category : 'private' }
PharoRelayEarlierTopics class >> describeTopic: topic [

	| patterns |
	patterns := topic packagePrefixes asArray collect: [ :each | each asString ].
	^ {
		  'id' -> topic topicId asString.
		  'title' -> topic title asString.
		  'dir' -> topic workingDirectoryPath asFileReference fullName.
		  'command' -> topic agentArguments asArray.
		  'patterns' -> patterns sorted.
		  'matching' -> (self packagesMatching: patterns).
		  'session' -> topic sessionId.
		  'status' -> topic status asString.
		  'isConnected' -> topic client notNil } asDictionary
]

{ #category : 'reading' }
PharoRelayEarlierTopics class >> earlierTopic: request [

	| topic goal |
	topic := self topics detect: [ :each | each topicId asString = (request at: 'topicId') ] ifNone: [ ^ nil ].
	goal := self ask: topic firstOf: #( topicGoal ).
	^ (self describeTopic: topic)
		  at: 'goal' put: (goal ifNotNil: [ goal description ]);
		  at: 'result' put: (goal ifNotNil: [ goal result ]);
		  at: 'messages' put: (topic messages asArray collect: [ :each | self describeMessage: each ]);
		  yourself
]

{ #category : 'reading' }
PharoRelayEarlierTopics class >> earlierTopics: request [

	^ self topics collect: [ :each | self describeTopic: each ]
]

{ #category : 'private' }
PharoRelayEarlierTopics class >> packagesMatching: patterns [

	| names |
	names := Smalltalk globals organization packages asArray collect: [ :each | each name asString ].
	^ (names select: [ :name | patterns anySatisfy: [ :pattern | pattern match: name ] ]) sorted
]

{ #category : 'private' }
PharoRelayEarlierTopics class >> topics [

	^ Smalltalk globals
		  at: #AbTopicManager
		  ifPresent: [ :class | (self ask: class firstOf: #( default uniqueInstance )) topics asArray ]
		  ifAbsent: [ #(  ) ]
]

{ #category : 'requests' }
PharoRelayEarlierTopics class >> value: request [

	^ PharoRelayScripts guard: [ self perform: ((request at: 'op') , ':') asSymbol with: request ] for: request
]
