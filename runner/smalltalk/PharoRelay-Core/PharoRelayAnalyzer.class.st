"
My subclasses answer questions about code. The runner sends one `value:` with a Dictionary whose `op` names a class-side method, which runs under the guard.
"
Class {
	#name : 'PharoRelayAnalyzer',
	#superclass : 'Object',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'private' }
PharoRelayAnalyzer class >> absentIn: request [

	^ (request at: 'refs') select: [ :each | (PharoRelayReader find: each) isNil ]
]

{ #category : 'private' }
PharoRelayAnalyzer class >> codeIn: request [
	"The classes and methods of the request's packages."

	^ (self packagesOf: request) flatCollect: [ :each | each definedClasses asArray , each methods asArray ]
]

{ #category : 'private' }
PharoRelayAnalyzer class >> codeNamedIn: request [
	"The classes and methods that the image has of the request's refs. With `whole`, a class stands for its methods too."

	^ (request at: 'refs') flatCollect: [ :ref |
		  (PharoRelayReader find: ref) ifNil: [ #(  ) ] ifNotNil: [ :found |
			  (found isBehavior and: [ request at: 'whole' ])
				  ifTrue: [ { found } , (PharoRelayReader methodsOf: found) ]
				  ifFalse: [ { found } ] ] ]
]

{ #category : 'private' }
PharoRelayAnalyzer class >> lineAt: position in: source [

	^ ((source first: (position - 1 min: source size max: 0)) withInternalLineEndings occurrencesOf: Character cr) + 1
]

{ #category : 'private' }
PharoRelayAnalyzer class >> nameOf: code [
	"The name by which the runner knows a class or a method."

	^ code isBehavior
		  ifTrue: [ code name asString ]
		  ifFalse: [ code methodClass name asString , '>>' , code selector ]
]

{ #category : 'private' }
PharoRelayAnalyzer class >> ownerOf: request [

	^ (PharoRelayReader ownerOf: request) ifNil: [ NotFound new signal: 'The image has no class ' , (request at: 'className') , '. Check the name, or import it.' ]
]

{ #category : 'private' }
PharoRelayAnalyzer class >> packagesOf: request [

	^ (request at: 'packages') collect: [ :each | PharoRelayReader packageNamed: each ] thenReject: [ :each | each isNil ]
]

{ #category : 'evaluating' }
PharoRelayAnalyzer class >> value: request [

	^ PharoRelayScripts guard: [ self perform: ((request at: 'op') , ':') asSymbol with: request ] for: request
]
