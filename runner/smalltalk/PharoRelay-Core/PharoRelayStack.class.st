"
I say where an error happened: the top frames of its stack, or the place in code that did not compile.

I leave out the frames that signal the error and those that start the user's code. Values are described from their slots, so none of the user's code runs, not even `printOn:`.
"
Class {
	#name : 'PharoRelayStack',
	#superclass : 'Object',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'frames' }
PharoRelayStack class >> contextsFrom: top [
	"Answer the contexts that are worth showing, innermost first. An endless recursion has millions, so only the top ones are read."

	| contexts next entry |
	contexts := OrderedCollection new.
	next := top.
	[ next isNotNil and: [ contexts size < 5000 ] ] whileTrue: [
		contexts add: next.
		next := next sender ].
	entry := contexts findLast: [ :each | self isEntry: each ].
	entry > 0 ifTrue: [ contexts removeLast: contexts size - entry + 1 ].
	[ contexts notEmpty and: [ self isSignalling: contexts first ] ] whileTrue: [ contexts removeFirst ].
	"A request that we refuse has run none of the user's code."
	(entry = 0 and: [ contexts notEmpty and: [ self isOurs: contexts first ] ]) ifTrue: [ ^ #(  ) ].
	contexts := contexts reject: [ :each | self isOurs: each ].
	[ contexts notEmpty and: [ self isStarting: contexts last ] ] whileTrue: [ contexts removeLast ].
	^ contexts asArray
]

{ #category : 'frames' }
PharoRelayStack class >> describe: context [
	"Answer a Frame, for a context that waits for a send to return."

	^ self describe: context at: [ context sourceNodeExecuted ]
]

{ #category : 'frames' }
PharoRelayStack class >> describe: context at: nodeBlock [
	"Answer a Frame whose expression is the node that nodeBlock answers. A method may have no source, and then the frame goes without."

	| method frame |
	method := context homeMethod.
	frame := {
		         'class' -> (method methodClass ifNil: [ UndefinedObject ]) name.
		         'selector' -> (method isDoIt ifTrue: [ 'DoIt' ] ifFalse: [ method selector ]).
		         'isBlock' -> context isBlockContext.
		         'receiver' -> (self textOf: context receiver) } asDictionary.
	[
	| node |
	node := nodeBlock value.
	frame at: 'expression' put: (self oneLine: node sourceCode).
	frame at: 'line' put: (self linesOf: node source before: node start) size.
	frame at: 'variables' put: ((context tempNames asArray first: (context tempNames size min: 12)) collect: [ :name |
			 { 'name' -> name. 'text' -> (self textOf: (context tempNamed: name)) } asDictionary ]) ]
		on: Error
		do: [ :unreadable | unreadable return ].
	^ frame
]

{ #category : 'private' }
PharoRelayStack class >> isEntry: context [

	^ context selector == #evaluateDoIt: or: [ context homeMethod == (TestCase >> #runCase) ]
]

{ #category : 'private' }
PharoRelayStack class >> isOurs: context [

	^ context homeMethod methodClass ifNil: [ false ] ifNotNil: [ :class | class instanceSide package name = self package name ]
]

{ #category : 'private' }
PharoRelayStack class >> isSignalling: context [

	| method |
	method := context homeMethod.
	^ (method hasPragmaNamed: #debuggerCompleteToSender) or: [
		  method methodClass == TestAsserter or: [
			  (method methodClass instanceSide includesBehavior: Exception) and: [ method selector beginsWith: 'signal' ] ] ]
]

{ #category : 'private' }
PharoRelayStack class >> isStarting: context [

	^ { BlockClosure. FullBlockClosure. Process. DynamicVariable. DynamicVariable class. TestCase. MCMethodDefinition } includes: context homeMethod methodClass
]

{ #category : 'private' }
PharoRelayStack class >> linesOf: source before: position [
	"The last line is the part of its line that comes before position, and may be empty."

	^ (source first: (position - 1 min: source size max: 0)) withInternalLineEndings splitOn: Character cr
]

{ #category : 'private' }
PharoRelayStack class >> oneLine: text [

	^ (' ' join: ((text truncateTo: 1000) lines collect: [ :each | each trimBoth ])) contractTo: 200
]

{ #category : 'reporting' }
PharoRelayStack class >> reportFrom: top [
	"Answer an ErrorReport on the stack whose innermost context is top."

	| contexts shown |
	contexts := self contextsFrom: top.
	shown := contexts first: (contexts size min: 10).
	^ { 'stack' -> (shown collect: [ :each | self describe: each ]). 'hasMoreFrames' -> (contexts size > shown size) } asDictionary
]

{ #category : 'reporting' }
PharoRelayStack class >> reportOn: exception [
	"Answer an ErrorReport. Send this from the handler, while the stack is still there."

	| cause |
	cause := PharoRelayScripts causeOf: exception.
	(self strayCloserBehind: cause) ifNotNil: [ :syntax | ^ { 'syntax' -> syntax } asDictionary ].
	"The class of the compiler's errors has another name in Pharo 13."
	^ ((cause respondsTo: #notice) and: [ cause isKindOf: Error ])
		  ifTrue: [ { 'syntax' -> (self syntaxAt: cause notice position in: cause notice node source) } asDictionary ]
		  ifFalse: [ self reportFrom: cause signalerContext ]
]

{ #category : 'private' }
PharoRelayStack class >> strayCloserBehind: exception [
	"Pharo 12's parser itself fails while it records a bracket that closes nothing. Answer that bracket's place, or nil."

	| recording parsing |
	((exception isKindOf: MessageNotUnderstood) and: [ exception message selector == #min: ]) ifFalse: [ ^ nil ].
	recording := exception signalerContext findContextSuchThat: [ :each | each isBlockContext not and: [ each selector == #from:contents: ] ].
	parsing := recording ifNotNil: [ recording findContextSuchThat: [ :each | each receiver class name == #RBParser ] ].
	^ parsing ifNotNil: [ self syntaxAt: (recording tempAt: 1) start in: (parsing receiver instVarNamed: 'source') ]
]

{ #category : 'private' }
PharoRelayStack class >> syntaxAt: position in: source [

	| lines before after |
	lines := self linesOf: source before: position.
	before := lines last.
	after := (source allButFirst: (position - 1 min: source size max: 0)) truncateTo: 60.
	^ {
		  'line' -> lines size.
		  'column' -> (before size + 1).
		  'before' -> (before last: (before size min: 60)).
		  'after' -> (after withInternalLineEndings copyUpTo: Character cr) } asDictionary
]

{ #category : 'values' }
PharoRelayStack class >> textOf: anObject [

	^ self oneLine: (self textOfMirror: (PharoRelayMirror on: anObject) depth: 2)
]

{ #category : 'values' }
PharoRelayStack class >> textOfMirror: mirror depth: depth [
	"A collection shows its first elements, and any other object its first variables."

	| isList first count parts |
	(depth = 0 or: [ mirror isLiteralValue or: [ { Behavior. BlockClosure. Context. CompiledCode } anySatisfy: [ :each | mirror is: each ] ] ])
		ifTrue: [ ^ mirror text ].
	isList := { ArrayedCollection. OrderedCollection. HashedCollection } anySatisfy: [ :each | mirror is: each ].
	first := isList ifTrue: [ mirror slotCount - mirror elementCount ] ifFalse: [ 0 ].
	count := mirror slotCount - first.
	(count = 0 and: [ isList not ]) ifTrue: [ ^ mirror text ].
	parts := (1 to: (count min: 6)) collect: [ :each |
		         | slot text |
		         slot := mirror slotAt: first + each - 1.
		         text := self textOfMirror: slot value depth: depth - 1.
		         (isList and: [ (mirror is: Dictionary) not ]) ifTrue: [ text ] ifFalse: [ slot key , ': ' , text ] ].
	^ mirror text , '(' , (', ' join: parts) , (count > 6 ifTrue: [ ', ...)' ] ifFalse: [ ')' ])
]
