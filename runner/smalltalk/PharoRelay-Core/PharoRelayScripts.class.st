"
I hold what the runner asks of an image beyond the interop server's own routes.

Where this package is not loaded, the runner sends the bodies of my methods as blocks. So none may count on another class of this package, each has one return, as its last statement, and `self` may only be sent my private methods. Those take one argument, which is not called `request`.
"
Class {
	#name : 'PharoRelayScripts',
	#superclass : 'Object',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'private' }
PharoRelayScripts class >> abandon: process [
	"Terminating runs the process's ensure blocks at the priority of whoever terminates it. They may never end, so they run below the UI and only for a while."

	| unwound |
	unwound := Semaphore new.
	process priority: Processor userBackgroundPriority.
	[ process terminate. unwound signal ] forkAt: Processor userBackgroundPriority + 1.
	(unwound waitTimeoutMilliseconds: 3000) ifTrue: [ process suspend ].
	^ nil
]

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

{ #category : 'private' }
PharoRelayScripts class >> causeOf: exception [

	| cause |
	cause := exception.
	(cause isKindOf: TestFailedByForkedProcess) ifTrue: [ cause := cause executionEnvironment backgroundFailures anyOne ].
	^ (cause isKindOf: UnhandledError) ifTrue: [ cause exception ] ifFalse: [ cause ]
]

{ #category : 'private' }
PharoRelayScripts class >> checkSlotNames: names [

	names do: [ :each |
		(each notEmpty and: [ each first isDigit not and: [ each allSatisfy: [ :letter | letter isAlphaNumeric or: [ letter = $_ ] ] ] ])
			ifFalse: [ Error signal: each printString , ' cannot name a variable. Use letters, digits and underscores, and begin with a letter.' ].
		(#( 'self' 'super' 'nil' 'true' 'false' 'thisContext' 'thisProcess' ) includes: each)
			ifTrue: [ Error signal: each , ' is a reserved word. Give the variable another name.' ].
		(names occurrencesOf: each) > 1
			ifTrue: [ Error signal: each , ' is given twice, or is inherited already. Give the variable another name.' ] ].
	^ nil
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

{ #category : 'image' }
PharoRelayScripts class >> copy: request [
	"Do what backupTo: does, but at a priority where nothing can be compiled into the wrong changes file. The copy wakes up in this process, and stops the web servers, since their ports are the original's. One may listen again before that, so each is saved with a harmless address."

	| file original servers copied snapshot failure isCopy |
	file := (request at: 'file') asFileReference.
	original := Smalltalk imagePath.
	servers := ZnServer allSubInstances collect: [ :each | { each. each port. each bindingAddress } ].
	copied := Semaphore new.
	[
	[
	servers do: [ :each | each first optionAt: #port put: 0; bindingAddress: #[ 127 0 0 1 ] ].
	Smalltalk closeSourceFiles.
	Smalltalk saveChangesInFileNamed: (file withExtension: 'changes') fullName.
	Smalltalk changeImagePathTo: file fullName; openSourceFiles.
	snapshot := SessionManager default launchSnapshot: true andQuit: false.
	failure := snapshot error ] on: Error do: [ :error | failure := error ].
	isCopy := snapshot isNotNil and: [ snapshot isImageStarting ].
	servers do: [ :each |
		isCopy ifTrue: [ each first stop; unregister ].
		each first optionAt: #port put: each second; bindingAddress: each third ].
	isCopy ifFalse: [ Smalltalk changeImagePathTo: original; closeSourceFiles; openSourceFiles ].
	Processor activeProcess priority: Processor userSchedulingPriority.
	[ Smalltalk session executeDeferredStartupActions: isCopy ] ensure: [ copied signal ] ]
		forkAt: Processor timingPriority - 1
		named: 'pharo-relay copy'.
	copied wait.
	failure ifNotNil: [ Error signal: 'The image was not copied. ' , failure description ].
	^ nil
]

{ #category : 'code' }
PharoRelayScripts class >> createClass: request [

	| className parent builder |
	className := (request at: 'className') asSymbol.
	(Smalltalk globals includesKey: className) ifTrue: [ Error signal: className , ' exists already' ].
	parent := Smalltalk globals at: (request at: 'superclassName') asSymbol.
	(parent isBehavior and: [ parent isTrait not ]) ifFalse: [
		Error signal: (request at: 'superclassName') , ' is not a class, so it cannot be a superclass. To use a trait, name it in the Tonel file of the class.' ].
	(parent isBits and: [ (request at: 'slots') notEmpty ]) ifTrue: [
		Error signal: parent name , ' holds raw bytes or words, so a subclass cannot have instance variables.' ].
	self checkSlotNames: ((request at: 'slots') , parent allInstVarNames collect: [ :each | each asString ]).
	self checkSlotNames: ((request at: 'classSlots') , parent class allInstVarNames collect: [ :each | each asString ]).
	builder := parent << className.
	parent isVariable ifTrue: [ builder layout: parent classLayout class ].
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

{ #category : 'private' }
PharoRelayScripts class >> encodable: data [
	"Zinc fails to send a surrogate, U+FFFF or anything beyond Unicode, so each becomes U+FFFD."

	^ data isString
		  ifTrue: [
			  data isWideString
				  ifTrue: [
					  data asString collect: [ :each |
						  ((each codePoint between: 16rD800 and: 16rDFFF) or: [ each codePoint = 16rFFFF or: [ each codePoint > 16r10FFFF ] ])
							  ifTrue: [ Character codePoint: 16rFFFD ]
							  ifFalse: [ each ] ] ]
				  ifFalse: [ data ] ]
		  ifFalse: [ data isCollection ifTrue: [ data collect: [ :each | self encodable: each ] ] ifFalse: [ data ] ]
]

{ #category : 'code' }
PharoRelayScripts class >> evaluate: request [

	| result |
	result := OpalCompiler new evaluate: (request at: 'source').
	request at: 'handle' ifPresent: [ :handle |
		Smalltalk globals at: #PharoRelayObjects ifPresent: [ :table | table current keep: result as: handle ] ].
	^ {
		  'className' -> result class name.
		  'text' -> (result printStringLimitedTo: (request at: 'limit')) } asDictionary
]

{ #category : 'private' }
PharoRelayScripts class >> faultIn: block [
	"Run block as SUnit runs a test. Answer nil, or the kind, the message and the report of the first thing that went wrong."

	| first |
	[
	block on: Warning do: [ :warning |
		"Some warnings only log. The default action of a deprecation would rewrite its caller."
		warning resumeUnchecked: ((warning isKindOf: Deprecation) ifFalse: [ warning defaultAction ]) ] ]
		on: Error , TestFailure , TestSkipped , UnhandledException
		do: [ :fault |
			| kind |
			kind := (fault isKindOf: TestFailure) ifTrue: [ 'failure' ] ifFalse: [ 'error' ].
			(fault isKindOf: TestSkipped) ifTrue: [ kind := 'skipped' ].
			first ifNil: [
				first := { 'kind' -> kind. 'message' -> ((self messageOf: fault) truncateTo: 2000) } asDictionary.
				kind = 'skipped' ifFalse: [ first at: 'report' put: (self reportOn: fault) ] ] ].
	^ first
]

{ #category : 'guarding' }
PharoRelayScripts class >> guard: work for: request [
	"Run work below the priority of the UI, with no debugger, until it ends or its timer does. If work saves the image, the next launch starts up inside it, and must be left alone."

	| session done outcome isLate timer worker answer |
	session := Smalltalk session.
	done := Semaphore new.
	isLate := false.
	timer := [
	         [ (Delay forMilliseconds: (request at: 'timeoutMs')) wait. isLate := true ] ensure: [ done signal ] ]
		         forkAt: Processor lowIOPriority
		         named: 'pharo-relay timer ' , (request at: 'id' ifAbsent: [ '' ]).
	worker := [
	          [
	          outcome := [ { 'value' -> (self encodable: (work on: Deprecation do: [ :deprecation | deprecation resume ])) } asDictionary ]
		                     on: Error , Warning , TestFailure , UnhandledException
		                     do: [ :fault |
			                     | failure |
			                     Smalltalk session == session ifFalse: [ fault pass ].
			                     failure := self encodable: { 'error' -> (self messageOf: fault). 'report' -> (self reportOn: fault) } asDictionary.
			                     (request includesKey: 'debug') ifTrue: [
				                     Smalltalk globals at: #PharoRelayDebugger ifPresent: [ :debugger |
					                     debugger suspend: fault for: request then: [ :id |
						                     (failure at: 'report') at: 'debugger' put: id.
						                     outcome := failure.
						                     done signal ] ] ].
			                     failure ] ]
		          ensure: [ done signal ] ] forkAt: Processor userBackgroundPriority named: 'pharo-relay'.
	done wait.
	answer := outcome ifNil: [
		          isLate
			          ifTrue: [ { 'timedOut' -> true. 'report' -> (self encodable: (self reportOn: worker)) } asDictionary ]
			          ifFalse: [ { 'error' -> 'Stopped before its end. What it had changed stays changed.' } asDictionary ] ].
	timer isTerminating ifFalse: [ timer terminate ].
	(outcome isNil and: [ worker isTerminating not and: [ Smalltalk session == session ] ]) ifTrue: [ self abandon: worker ].
	^ answer
]

{ #category : 'private' }
PharoRelayScripts class >> messageOf: exception [

	| cause |
	cause := self causeOf: exception.
	^ [ cause description asString ] on: Error , UnhandledException do: [ :second | cause class name ]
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

{ #category : 'private' }
PharoRelayScripts class >> reportOn: subject [
	"Answer where an exception was signalled, or where a process has got to. A failure to tell must not hide the error itself."

	^ [
	  Smalltalk globals
		  at: #PharoRelayStack
		  ifPresent: [ :stack |
			  (subject isKindOf: Process) ifTrue: [ stack reportFrom: subject suspendedContext ] ifFalse: [ stack reportOn: subject ] ]
		  ifAbsent: [ Dictionary new ] ] on: Error do: [ :second | Dictionary new ]
]

{ #category : 'private' }
PharoRelayScripts class >> resourcesOf: users [
	"The resources that these tests or resources need, each after those that it needs itself."

	| needed |
	needed := OrderedCollection new.
	users do: [ :user |
		user resources do: [ :resource |
			(self resourcesOf: { resource }) , { resource } do: [ :each | needed addIfNotPresent: each ] ] ].
	^ needed
]

{ #category : 'private' }
PharoRelayScripts class >> runTest: test [
	"Answer the kind of outcome, with the message and the report of a failure."

	| shouldPass outcome |
	shouldPass := test shouldPass.
	outcome := (self faultIn: [ test runCaseManaged ]) ifNil: [ { 'kind' -> 'passed' } asDictionary ].
	^ (shouldPass or: [ (outcome at: 'kind') = 'skipped' ])
		  ifTrue: [ outcome ]
		  ifFalse: [ { 'kind' -> ((outcome at: 'kind') = 'passed' ifTrue: [ 'unexpectedPass' ] ifFalse: [ 'expectedFailure' ]) } asDictionary ]
]

{ #category : 'testing' }
PharoRelayScripts class >> runTests: request [
	"Answer the outcome of each test, and an error for each suite that cannot be built and each resource that cannot be reset. SUnit's own loop keeps no messages, and ends at a halt."

	| outcomes reports note noteError tests resources unavailable debugger isDebugged |
	outcomes := OrderedCollection new.
	reports := 0.
	note := [ :name :outcome |
	        | noted |
	        noted := outcomes add: (outcome copy at: 'test' put: name; yourself).
	        "One fault can fail a thousand tests, and the first stacks are enough to find it."
	        (noted includesKey: 'report') ifTrue: [ (reports := reports + 1) > 20 ifTrue: [ noted removeKey: 'report' ] ] ].
	noteError := [ :name :fault | note value: name value: (fault at: 'kind' put: 'error'; yourself) ].
	tests := OrderedCollection new.
	(self testClassesOf: request) do: [ :class |
		(self faultIn: [ tests addAll: (self testsIn: class suite) ]) ifNotNil: [ :fault |
			noteError value: class name , ' class>>#suite' value: fault ] ].
	request at: 'selector' ifPresent: [ :selector |
		tests := tests select: [ :each | each selector = selector asSymbol ].
		(tests isEmpty and: [ outcomes isEmpty ]) ifTrue: [ NotFound new signal: (request at: 'className') , ' has no test ' , selector ] ].
	resources := self resourcesOf: tests.
	debugger := Smalltalk globals at: #PharoRelayDebugger ifPresent: [ :class | class current ].
	debugger ifNotNil: [ debugger dropEarlierRunsOf: tests ].
	"A suspended test has not been torn down, so nothing may follow it, not even a resource's reset."
	isDebugged := debugger isNotNil and: [ (request includesKey: 'debug') and: [ tests size = 1 and: [ resources isEmpty and: [ tests first shouldPass ] ] ] ].
	unavailable := Dictionary new.
	DefaultExecutionEnvironment beActiveDuring: [
		[
		resources do: [ :each |
			(self faultIn: [ each isAvailable ifFalse: [ each signalInitializationError ] ]) ifNotNil: [ :fault |
				(fault at: 'kind') = 'skipped' ifFalse: [
					fault at: 'kind' put: 'error'; at: 'message' put: each name , ' could not be set up: ' , (fault at: 'message') ].
				unavailable at: each put: fault ] ].
		tests do: [ :test |
			note value: test printString value: (test resources
					 detect: [ :each | unavailable includesKey: each ]
					 ifFound: [ :each | unavailable at: each ]
					 ifNone: [ isDebugged ifTrue: [ debugger outcomeOf: test for: request ] ifFalse: [ self runTest: test ] ]) ] ]
			ensure: [
				resources reverseDo: [ :each |
					(self faultIn: [ each reset ]) ifNotNil: [ :fault | noteError value: each name , '>>#tearDown' value: fault ] ] ] ].
	^ outcomes
]

{ #category : 'image' }
PharoRelayScripts class >> save: request [
	"The next launch starts up in the process that saved, so that must be a plain one with no handlers."

	| saved snapshot |
	saved := Semaphore new.
	[ [ snapshot := Smalltalk snapshot: true andQuit: false ] ensure: [ saved signal ] ]
		forkAt: Processor userSchedulingPriority
		named: 'pharo-relay save'.
	saved wait.
	(snapshot isNil or: [ snapshot hasError ]) ifTrue: [ Error signal: 'The image was not saved. Look in Pharo for the cause.' ].
	^ nil
]

{ #category : 'guarding' }
PharoRelayScripts class >> stop: request [
	"End the timer of the request whose id is target. Its guard then stops the work."

	| timerName |
	timerName := 'pharo-relay timer ' , (request at: 'target').
	Process allInstances do: [ :each | (each name = timerName and: [ each isTerminating not ]) ifTrue: [ each terminate ] ].
	^ nil
]

{ #category : 'private' }
PharoRelayScripts class >> testClassesOf: target [

	| class |
	^ target
		  at: 'package'
		  ifPresent: [ :packageName |
			  ((Smalltalk globals organization packageNamed: packageName) definedClasses select: [ :each |
				   (each inheritsFrom: TestCase) and: [ each isAbstract not ] ]) asArray sorted: [ :a :b | a name <= b name ] ]
		  ifAbsent: [
			  class := Smalltalk globals at: (target at: 'className') asSymbol.
			  (class isBehavior and: [ class inheritsFrom: TestCase ]) ifFalse: [
				  Error signal: (target at: 'className') , ' is not a subclass of TestCase, so it has no tests.' ].
			  { class } ]
]

{ #category : 'private' }
PharoRelayScripts class >> testsIn: suite [

	^ (suite isKindOf: TestSuite)
		  ifTrue: [ suite tests asArray flatCollect: [ :each | self testsIn: each ] ]
		  ifFalse: [ { suite } ]
]
