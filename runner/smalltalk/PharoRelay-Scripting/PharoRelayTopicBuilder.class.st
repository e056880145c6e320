"
I am the argument of a `topicBy:` block, and describe the work of one topic.
"
Class {
	#name : 'PharoRelayTopicBuilder',
	#superclass : 'Object',
	#instVars : [
		'title',
		'prompt',
		'goal'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'converting' }
PharoRelayTopicBuilder >> asPlan [

	| plan |
	plan := { 'title' -> self title } asDictionary.
	prompt ifNotNil: [ plan at: 'prompt' put: prompt asString withUnixLineEndings ].
	goal ifNotNil: [ plan at: 'goal' put: goal asString withUnixLineEndings ].
	^ plan
]

{ #category : 'accessing' }
PharoRelayTopicBuilder >> goal: aString [

	goal := aString
]

{ #category : 'accessing' }
PharoRelayTopicBuilder >> prompt: aString [

	prompt := aString
]

{ #category : 'accessing' }
PharoRelayTopicBuilder >> title [
	"With no title of its own, a topic is named after the start of its prompt."

	| text |
	text := { title. prompt. goal } detect: [ :each | each isNotNil and: [ each asString trimBoth isNotEmpty ] ] ifNone: [
		        PharoRelayScriptError invalid: 'A topic has nothing to do. Give it a title: or a prompt:.' ].
	^ text == title ifTrue: [ title asString ] ifFalse: [ text asString trimBoth lines first truncateTo: 60 ]
]

{ #category : 'accessing' }
PharoRelayTopicBuilder >> title: aString [

	title := aString
]
