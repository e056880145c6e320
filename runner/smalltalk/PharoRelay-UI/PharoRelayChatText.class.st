"
I turn messages into the text of a chat. The names of this image's classes and methods become links to the System Browser. Nothing in a message is evaluated.
"
Class {
	#name : 'PharoRelayChatText',
	#superclass : 'Object',
	#instVars : [
		'browseBlock',
		'texts'
	],
	#category : 'PharoRelay-UI',
	#package : 'PharoRelay-UI'
}

{ #category : 'private' }
PharoRelayChatText >> aside: aString [

	^ Text string: aString attribute: TextEmphasis italic
]

{ #category : 'accessing' }
PharoRelayChatText >> browseWith: aBlock [

	browseBlock := aBlock
]

{ #category : 'private' }
PharoRelayChatText >> characterLimit [
	"The whole text is laid out again as a reply streams."

	^ 20000
]

{ #category : 'private' }
PharoRelayChatText >> codeNamed: name [
	"Answer the method, or else its class, or nil."

	| words class arrow |
	arrow := name findString: '>>'.
	words := (arrow = 0 ifTrue: [ name ] ifFalse: [ name first: arrow - 1 ]) substrings.
	class := Smalltalk globals at: words first asSymbol ifAbsent: [ nil ].
	class isBehavior ifFalse: [ ^ nil ].
	arrow = 0 ifTrue: [ ^ class ].
	words size > 1 ifTrue: [ class := class classSide ].
	^ (class lookupSelector: ((name allButFirst: arrow + 1) trimBoth withoutPrefix: '#') asSymbol) ifNil: [ class ]
]

{ #category : 'initialization' }
PharoRelayChatText >> initialize [

	super initialize.
	browseBlock := [ :code | code browse ].
	texts := Dictionary new
]

{ #category : 'private' }
PharoRelayChatText >> join: parts [

	| text |
	text := Text new.
	parts do: [ :each | text append: each ] separatedBy: [ text append: String cr , String cr ].
	^ text
]

{ #category : 'private' }
PharoRelayChatText >> linkTo: name [
	"The name is looked up again at the click, since the code may have changed."

	^ TextAction new actOnClickBlock: [
		  (self codeNamed: name) ifNotNil: browseBlock.
		  true ]
]

{ #category : 'converting' }
PharoRelayChatText >> textOf: messages [
	"Finding links is slow, so the text of each message is kept until the message changes."

	| earlier parts room |
	earlier := texts.
	texts := Dictionary new.
	parts := OrderedCollection new.
	room := self characterLimit.
	messages reverseDo: [ :message |
		| body key |
		body := (#( tool thought ) includes: message kind) ifTrue: [ message summary ] ifFalse: [ message text ].
		body size > room ifTrue: [
			parts ifEmpty: [ parts add: (self textOf: (body last: room) kind: message kind) ].
			^ self join: { self aside: 'What came before is in the web app.' } , parts asArray ].
		room := room - body size.
		key := { message kind. body }.
		body ifNotEmpty: [ parts addFirst: (texts at: key put: (earlier at: key ifAbsent: [ self textOf: body kind: message kind ])) ] ].
	^ self join: parts
]

{ #category : 'private' }
PharoRelayChatText >> textOf: aString kind: kind [

	| body |
	body := aString withInternalLineEndings.
	kind = #human ifTrue: [ ^ 'You' asText allBold , String cr , (self withLinks: body) ].
	kind = #agent ifTrue: [ ^ 'Agent' asText allBold , String cr , (self withLinks: body) ].
	^ self aside: body
]

{ #category : 'converting' }
PharoRelayChatText >> withLinks: aString [

	| text |
	text := aString asText.
	('\<[A-Z]\w*( class)?( ?>> ?#?([\w:]+|[-+*/\\~<>=@,%&|?!]+))?' asRegex matchingRangesIn: aString) do: [ :range |
		| name |
		name := aString copyFrom: range first to: range last.
		(self codeNamed: name) ifNotNil: [ text addAttribute: (self linkTo: name) from: range first to: range last ] ].
	^ text
]
