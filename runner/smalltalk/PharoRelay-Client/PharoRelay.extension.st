Extension { #name : 'PharoRelay' }

{ #category : '*PharoRelay-Client' }
PharoRelay class >> agentNames [

	^ PharoRelayConnection current call: 'topics.agents' with: Dictionary new
]

{ #category : '*PharoRelay-Client' }
PharoRelay class >> announcer [
	"Announces for every topic."

	^ PharoRelayTopics current watch announcer
]

{ #category : '*PharoRelay-Client' }
PharoRelay class >> newTopic: title agent: agentName [

	^ self newTopic: title agent: agentName with: #(  )
]

{ #category : '*PharoRelay-Client' }
PharoRelay class >> newTopic: title agent: agentName with: options [
	"options may have #dir, #packages, #model and #mode."

	| draft |
	draft := { 'title' -> title. 'agent' -> agentName } asDictionary.
	options asDictionary keysAndValuesDo: [ :key :value |
		(#( dir packages model mode ) includes: key asSymbol) ifFalse: [
			PharoRelayError code: 'invalid' signal: 'A topic has no option ' , key , '. Use dir, packages, model or mode.' ].
		draft at: key asString put: ((value isKindOf: AbstractFileReference) ifTrue: [ value fullName ] ifFalse: [ value ]) ].
	^ PharoRelayTopics current topicFrom: 'topics.create' with: draft
]

{ #category : '*PharoRelay-Client' }
PharoRelay class >> topicNamed: titleOrId [

	^ PharoRelayTopics current topicFrom: 'topics.find' with: { 'topic' -> titleOrId } asDictionary
]

{ #category : '*PharoRelay-Client' }
PharoRelay class >> topics [

	^ PharoRelayTopics current list
]
