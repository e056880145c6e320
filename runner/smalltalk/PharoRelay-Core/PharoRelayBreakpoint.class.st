"
I am a breakpoint before one statement. I am a link on the method's syntax tree, so its source stays as it is and no change is announced. Compiling the method again removes me.

I stop only processes that work for the runner. Anywhere else nobody may be watching, and a halt would end a headless image.
"
Class {
	#name : 'PharoRelayBreakpoint',
	#superclass : 'Object',
	#instVars : [
		'id',
		'node',
		'condition',
		'link',
		'checking'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'instance creation' }
PharoRelayBreakpoint class >> before: aNode when: sourceOrNil [

	^ self new setNode: aNode condition: sourceOrNil
]

{ #category : 'private' }
PharoRelayBreakpoint >> checkCondition [
	"Compile the condition where the statement's variables are known, without running it."

	| arguments |
	arguments := ' ' join: (node scope allTempNames asSet asArray collect: [ :each | ':' , each ]).
	[
	self methodClass compiler
		permitUndeclared: false;
		compile: 'condition ^ [ ' , arguments , (arguments ifNotEmpty: [ ' | ' ]) , condition , String cr , ']' ]
		on: CodeError
		do: [ :error | Error signal: 'The condition does not compile. ' , error description ]
]

{ #category : 'describing' }
PharoRelayBreakpoint >> describe [

	| fields |
	fields := {
		          'id' -> id.
		          'className' -> self methodClass instanceSide name.
		          'classSide' -> self methodClass isClassSide.
		          'selector' -> node methodNode selector.
		          'line' -> (node methodNode source lineNumberCorrespondingToIndex: node start) } asDictionary.
	condition ifNotNil: [ fields at: 'condition' put: condition ].
	^ fields
]

{ #category : 'stopping' }
PharoRelayBreakpoint >> hitIn: context [

	<debuggerCompleteToSender>
	(self reasonToStopIn: context) ifNotNil: [ :reason | Break signal: reason ]
]

{ #category : 'accessing' }
PharoRelayBreakpoint >> id [

	^ id
]

{ #category : 'installing' }
PharoRelayBreakpoint >> install [

	link := MetaLink new
		        metaObject: self;
		        selector: #hitIn:;
		        arguments: #( context );
		        options: #( #+ optionCompileOnLinkInstallation );
		        yourself.
	node link: link
]

{ #category : 'testing' }
PharoRelayBreakpoint >> isInstalled [

	| method |
	method := self methodClass compiledMethodAt: node methodNode selector ifAbsent: [ ^ false ].
	^ self methodClass isObsolete not and: [ method ast == node methodNode and: [ node hasMetalink: link ] ]
]

{ #category : 'private' }
PharoRelayBreakpoint >> methodClass [

	^ node methodNode methodClass
]

{ #category : 'accessing' }
PharoRelayBreakpoint >> node [

	^ node
]

{ #category : 'stopping' }
PharoRelayBreakpoint >> reasonToStopIn: context [
	"A condition that cannot be answered stops too, or it would pass for one that is never true."

	| answer |
	PharoRelayAuthor value ifNil: [ ^ nil ].
	"A frame that began before I was removed still calls me."
	self isInstalled ifFalse: [ ^ nil ].
	condition ifNil: [ ^ 'Breakpoint' ].
	"The condition may call the very method that I am in."
	checking == Processor activeProcess ifTrue: [ ^ nil ].
	checking := Processor activeProcess.
	answer := [
	          [ context compiler context: context; receiver: context receiver; evaluate: condition ]
		          on: Error
		          do: [ :error | ^ 'The condition of this breakpoint failed. ' , error description ] ]
		          ensure: [ checking := nil ].
	answer == false ifTrue: [ ^ nil ].
	answer == true ifTrue: [ ^ 'Breakpoint, since ' , condition ].
	^ 'The condition of this breakpoint answered an instance of ' , answer class name , ', not true or false.'
]

{ #category : 'initialization' }
PharoRelayBreakpoint >> setNode: aNode condition: sourceOrNil [

	id := UUID new asString36 last: 8.
	node := aNode.
	condition := sourceOrNil.
	condition ifNotNil: [ self checkCondition ]
]

{ #category : 'installing' }
PharoRelayBreakpoint >> uninstall [
	"Taking the link from a method that has been replaced would bring the old method back."

	self isInstalled ifTrue: [ link uninstall ]
]
