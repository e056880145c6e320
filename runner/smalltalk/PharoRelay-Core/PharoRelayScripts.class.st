"
I hold what the runner asks of an image beyond the interop server's own routes.

Where this package is not loaded, the runner sends the bodies of my methods as blocks. So each must stand alone: no `self`, no other class of this package, and one return, as its last statement.
"
Class {
	#name : 'PharoRelayScripts',
	#superclass : 'Object',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'server' }
PharoRelayScripts class >> bindToLoopback: request [
	"Stopping the server drops this very connection, so the answer goes first."

	| server |
	server := (Smalltalk globals at: #SisServer) current teapot server.
	[
	(Delay forMilliseconds: 300) wait.
	server stop.
	server bindingAddress: #[ 127 0 0 1 ].
	server start ] forkAt: Processor userInterruptPriority.
	^ nil
]

{ #category : 'server' }
PharoRelayScripts class >> bindingAddress: request [

	^ (Smalltalk globals at: #SisServer) current teapot server bindingAddress ifNotNil: [ :address | Array withAll: address ]
]

{ #category : 'code' }
PharoRelayScripts class >> compileMethod: request [

	| target source selector protocol |
	target := Smalltalk globals at: (request at: 'className') asSymbol.
	(request at: 'classSide') ifTrue: [ target := target classSide ].
	source := request at: 'source'.
	"Compiling without installing signals any syntax error before the class is touched."
	selector := (target compiler permitUndeclared: true; compile: source) selector.
	protocol := request at: 'protocol' ifAbsent: [
		            (target includesSelector: selector)
			            ifTrue: [ (target >> selector) protocolName ]
			            ifFalse: [ 'as yet unclassified' ] ].
	target compile: source classified: protocol asSymbol.
	^ selector
]

{ #category : 'code' }
PharoRelayScripts class >> createClass: request [

	| className builder |
	className := (request at: 'className') asSymbol.
	(Smalltalk globals includesKey: className) ifTrue: [ Error signal: className , ' exists already' ].
	builder := (Smalltalk globals at: (request at: 'superclassName') asSymbol) << className.
	builder slots: ((request at: 'slots') collect: [ :each | each asSymbol asSlot ]).
	builder classSlots: ((request at: 'classSlots') collect: [ :each | each asSymbol asSlot ]).
	builder package: (request at: 'packageName').
	request at: 'tag' ifPresent: [ :tag | builder tag: tag ].
	builder install.
	^ nil
]

{ #category : 'code' }
PharoRelayScripts class >> createPackage: request [

	| isNew |
	isNew := (Smalltalk globals organization hasPackage: (request at: 'packageName')) not.
	Smalltalk globals organization ensurePackage: (request at: 'packageName').
	^ isNew
]

{ #category : 'image' }
PharoRelayScripts class >> describe: request [

	^ {
		  'path' -> Smalltalk imageFile fullName.
		  'version' -> SystemVersion current version.
		  'hasBrowser' -> (#( #SycClassCommand #SycMethodCommand #ClyFullBrowserClassContext ) allSatisfy: [ :each |
			   Smalltalk globals includesKey: each ]) } asDictionary
]

{ #category : 'code' }
PharoRelayScripts class >> evaluate: request [

	| result |
	result := OpalCompiler new evaluate: (request at: 'source').
	^ {
		  'className' -> result class name.
		  'text' -> (result printStringLimitedTo: (request at: 'limit')) } asDictionary
]

{ #category : 'guarding' }
PharoRelayScripts class >> guard: work for: request [
	"Run work below the priority of the UI, for a limited time, and with no debugger."

	| done outcome worker |
	done := Semaphore new.
	outcome := 'error' -> 'The process was terminated'.
	worker := [
	          [
	          outcome := [ 'value' -> (work on: Deprecation do: [ :deprecation | deprecation resume ]) ]
		                     on: Error , Halt , Warning , TestFailure , UnhandledException
		                     do: [ :fault | 'error' -> ([ fault description asString ] on: Error do: [ :second | fault class name ]) ] ]
		          ensure: [ done signal ] ] forkAt: Processor userBackgroundPriority named: 'pharo-relay'.
	(done waitTimeoutMilliseconds: (request at: 'timeoutMs')) ifTrue: [
		outcome := 'timedOut' -> true.
		"Unwinding runs the code's own ensure blocks, which may never end either."
		[ worker terminate ] fork ].
	^ { outcome } asDictionary
]

{ #category : 'code' }
PharoRelayScripts class >> openBrowser: request [

	| target |
	target := Smalltalk globals at: (request at: 'className') asSymbol.
	(request at: 'classSide') ifTrue: [ target := target classSide ].
	request at: 'selector' ifPresent: [ :selector | target := target >> selector asSymbol ].
	UIManager default defer: [ target browse ].
	^ nil
]

{ #category : 'code' }
PharoRelayScripts class >> removePackage: request [

	(Smalltalk globals organization packageNamed: (request at: 'packageName')) removeFromSystem.
	^ nil
]

{ #category : 'code' }
PharoRelayScripts class >> runTests: request [
	"SUnit keeps no messages, so the first few tests that failed run again to give theirs."

	| classes suite result defects messages |
	classes := (request includesKey: 'package')
		           ifTrue: [
			           (Smalltalk globals organization packageNamed: (request at: 'package')) definedClasses select: [ :each |
				           (each inheritsFrom: TestCase) and: [ each isAbstract not ] ] ]
		           ifFalse: [ { Smalltalk globals at: (request at: 'className') asSymbol } ].
	suite := TestSuite named: 'pharo-relay'.
	classes do: [ :each |
		suite addTests: (request at: 'selector' ifPresent: [ :selector | { each selector: selector asSymbol } ] ifAbsent: [ each suite tests ]) ].
	result := suite run.
	defects := result defects asArray.
	messages := Dictionary new.
	(defects first: (defects size min: 10)) do: [ :test |
		[ test runCaseManaged ]
			on: Error , Halt , Warning , TestFailure
			do: [ :fault | messages at: test printString put: (fault description asString truncateTo: 2000) ] ].
	^ {
		  'report' -> (String streamContents: [ :stream | result fileOutOn: stream ]).
		  'messages' -> messages } asDictionary
]

{ #category : 'image' }
PharoRelayScripts class >> save: request [

	Smalltalk snapshot: true andQuit: false.
	^ nil
]
