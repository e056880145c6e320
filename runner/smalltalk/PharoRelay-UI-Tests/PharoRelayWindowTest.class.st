"
I test the window on real Spec and Morphic, with topics that reach no runner.
"
Class {
	#name : 'PharoRelayWindowTest',
	#superclass : 'TestCase',
	#instVars : [
		'relay',
		'application',
		'presenter',
		'window',
		'cart',
		'tax',
		'worldExtent'
	],
	#category : 'PharoRelay-UI-Tests',
	#package : 'PharoRelay-UI-Tests'
}

{ #category : 'helpers' }
PharoRelayWindowTest >> approvalNamed: id [

	| options |
	options := #( 'Allow' 'Deny' ) collect: [ :each | { 'id' -> each asLowercase. 'label' -> each } asDictionary ].
	^ { 'id' -> id. 'title' -> ('Run ' , id). 'detail' -> 'in /shop'. 'options' -> options } asDictionary
]

{ #category : 'helpers' }
PharoRelayWindowTest >> drop: passenger [

	self mouse: #mouseUp at: 120 @ 120.
	self currentWorld activeHand grabMorph: (TransferMorph withPassenger: passenger from: window window).
	self mouse: #mouseUp at: self input adapter widget center
]

{ #category : 'helpers' }
PharoRelayWindowTest >> input [

	^ self part: #( chat composer input )
]

{ #category : 'helpers' }
PharoRelayWindowTest >> mouse: type at: aPoint [

	| hand event |
	hand := self currentWorld activeHand.
	event := MouseButtonEvent new
		         setType: type
		         position: aPoint
		         which: 4
		         buttons: (type = #mouseDown ifTrue: [ 4 ] ifFalse: [ 0 ])
		         hand: hand
		         stamp: Time millisecondClockValue.
	hand handleEvent: event
]

{ #category : 'accessing' }
PharoRelayWindowTest >> part: path [

	^ path inject: presenter into: [ :parent :name | parent instVarNamed: name ]
]

{ #category : 'helpers' }
PharoRelayWindowTest >> problem [

	^ (self part: #( problem )) label
]

{ #category : 'helpers' }
PharoRelayWindowTest >> reply: text number: id in: topic [

	topic updateMessages: { { 'id' -> id. 'sender' -> 'agent'. 'kind' -> 'agent'. 'text' -> text } asDictionary }
]

{ #category : 'helpers' }
PharoRelayWindowTest >> select: topic [

	(self part: #( topicList )) selectItem: topic
]

{ #category : 'helpers' }
PharoRelayWindowTest >> send: text [

	self input text: text.
	(self part: #( chat composer sendButton )) click
]

{ #category : 'running' }
PharoRelayWindowTest >> setUp [
	"The world of a headless image is too small for a window."

	super setUp.
	worldExtent := self currentWorld extent.
	self currentWorld extent: (worldExtent max: 1200 @ 800).
	relay := PharoRelayFakeRelay new.
	cart := relay newTopic: 'Cart' agent: 'claude'.
	tax := relay newTopic: 'Tax' agent: 'gemini'.
	application := PharoRelayQueueingApplication new.
	presenter := PharoRelayWindow newApplication: application model: relay.
	window := presenter open.
	window window bounds: (200 @ 50 extent: 900 @ 600); fullBounds.
	application runUntil: [ (self part: #( topicList )) items isNotEmpty ].
	self select: cart
]

{ #category : 'helpers' }
PharoRelayWindowTest >> shownApproval [

	^ (self part: #( chat approvalArea )) children ifEmpty: [ nil ] ifNotEmpty: [ :all | all first ]
]

{ #category : 'helpers' }
PharoRelayWindowTest >> shownText [

	^ (self part: #( chat transcript )) text asString
]

{ #category : 'running' }
PharoRelayWindowTest >> tearDown [

	window close.
	self currentWorld extent: worldExtent.
	super tearDown
]

{ #category : 'tests' }
PharoRelayWindowTest >> testApprovalIgnoresAClickAsItAppears [

	| buttons |
	cart change: { 'approvals' -> { self approvalNamed: 'ls' } }.
	application runUntil: [ self shownApproval isNotNil ].
	buttons := self shownApproval instVarNamed: #buttons.
	self shownApproval instVarNamed: #approval put: relay; instVarNamed: #shownAt put: DateAndTime now + 1 hour.
	buttons first click.
	self shownApproval instVarNamed: #shownAt put: DateAndTime now - 1 second.
	buttons last click.
	application runUntil: [ relay calls isNotEmpty ].
	self assert: relay calls equals: { #( answer 'deny' ) }.
	self deny: buttons first isEnabled
]

{ #category : 'tests' }
PharoRelayWindowTest >> testApprovalsAreShownInTurn [

	cart change: { 'approvals' -> { self approvalNamed: 'ls'. self approvalNamed: 'rm' } }.
	application runUntil: [ self shownApproval isNotNil ].
	self assert: (self shownApproval instVarNamed: #request) text asString lines equals: #( 'Run ls' 'in /shop' ).
	cart change: { 'approvals' -> { self approvalNamed: 'rm' } }.
	application runUntil: [ (self shownApproval instVarNamed: #request) text asString beginsWith: 'Run rm' ].
	cart change: { 'approvals' -> #(  ) }.
	application runUntil: [ self shownApproval isNil ]
]

{ #category : 'tests' }
PharoRelayWindowTest >> testCaptureWhoseNameWasDeletedIsNotSent [

	(self part: #( chat composer )) attach: (Form extent: 4 @ 4 depth: 32).
	self send: 'no picture'.
	application runUntil: [ relay calls isNotEmpty ].
	self assert: relay calls first third equals: #(  )
]

{ #category : 'tests' }
PharoRelayWindowTest >> testCapturedAreaIsAttached [

	| patch file form |
	patch := Morph new color: Color red; bounds: (110 @ 110 extent: 80 @ 80); openInWorld.
	[
	(self part: #( chat composer captureButton )) click.
	self mouse: #mouseDown at: 170 @ 150.
	self mouse: #mouseUp at: 120 @ 120 ] ensure: [ patch delete ].
	self send: self input text.
	application runUntil: [ relay calls isNotEmpty ].
	self assert: relay calls first second equals: '[screen-1.png] '.
	file := relay calls first third first.
	form := PNGReadWriter formFromStream: file value readStream.
	self assert: form extent equals: 50 @ 30.
	self assert: (form colorAt: 5 @ 5) equals: Color red
]

{ #category : 'tests' }
PharoRelayWindowTest >> testChatFollowsTheEndUnlessScrolledUp [

	| pane |
	pane := (self part: #( chat transcript )) adapter widget scrollPane.
	1 to: 70 do: [ :id | self reply: 'Reply ' , id printString number: id in: cart ].
	application runUntil: [ self shownText endsWith: 'Reply 70' ].
	self assert: pane scroller offset y + pane height + 20 >= pane textArea height.
	pane scroller offset: 0 @ 300.
	self reply: 'Reply 70, longer' number: 70 in: cart.
	application runUntil: [ self shownText endsWith: 'longer' ].
	self assert: pane scroller offset y equals: 300
]

{ #category : 'tests' }
PharoRelayWindowTest >> testClickOnANameFollowsItsLink [

	| area found |
	area := (self part: #( chat transcript )) adapter widget textArea.
	(self part: #( chat transcript )) text: ((PharoRelayChatText new browseWith: [ :code | found := code ]) withLinks: 'See Point>>x').
	#( mouseDown mouseUp ) do: [ :type |
		self mouse: type at: (area localPointToGlobal: (area paragraph characterBlockForIndex: 7) topLeft + (2 @ 4)) ].
	self assert: found identicalTo: Point >> #x
]

{ #category : 'tests' }
PharoRelayWindowTest >> testClosingUnsubscribes [

	self assert: relay announcer numberOfSubscriptions > 0.
	window close.
	self assert: relay announcer numberOfSubscriptions equals: 0
]

{ #category : 'tests' }
PharoRelayWindowTest >> testDroppedCodeBecomesMentions [

	self input text: 'Explain'.
	self drop: { Point. Point class >> #x:y:. 'not code' }.
	self drop: { Point >> #x }.
	self drop: #( 42 ).
	self assert: self input text equals: 'Explain @Point @Point class>>x:y: @Point>>x '
]

{ #category : 'tests' }
PharoRelayWindowTest >> testFailedPromptComesBackToItsTopic [

	relay failWith: 'No runner.'.
	self send: 'keep me'.
	self select: tax.
	application runUntil: [ self problem = 'No runner.' ].
	self assert: self input text equals: ''.
	self select: cart.
	self assert: self input text equals: 'keep me'
]

{ #category : 'tests' }
PharoRelayWindowTest >> testListFollowsStatus [

	| column |
	column := (self part: #( topicList )) columns second.
	self assert: (column readObject: cart) equals: 'New'.
	cart change: { 'status' -> 'waitingForHuman' }.
	self assert: (column readObject: cart) equals: 'Needs you'
]

{ #category : 'tests' }
PharoRelayWindowTest >> testLongChatSaysThatItIsCut [

	self reply: 'Old' number: 1 in: cart.
	self reply: ((String new: 30000 withAll: $a) , ' end') number: 2 in: cart.
	application runUntil: [ self shownText endsWith: 'a end' ].
	self assert: self shownText lines first equals: 'What came before is in the web app.'.
	self assert: self shownText size < 20100
]

{ #category : 'tests' }
PharoRelayWindowTest >> testNewTopicIsSelected [

	(self part: #( titleInput )) text: 'Refunds'.
	(self part: #( agentList )) selectItem: 'gemini'.
	(self part: #( newButton )) click.
	application runUntil: [ (self part: #( chat heading )) label = 'Refunds (gemini)' ].
	self assert: (self part: #( topicList )) selectedItem title equals: 'Refunds'
]

{ #category : 'tests' }
PharoRelayWindowTest >> testPlainClickCancelsACapture [

	(self part: #( chat composer captureButton )) click.
	self mouse: #mouseDown at: 120 @ 120.
	self mouse: #mouseUp at: 120 @ 120.
	self assert: self input text equals: ''.
	self deny: (self currentWorld submorphs anySatisfy: [ :each | each isKindOf: PharoRelayAreaPicker ])
]

{ #category : 'tests' }
PharoRelayWindowTest >> testRefreshSaysWhyItFailedUntilItWorks [

	relay failWith: 'No runner.'.
	(self part: #( refreshButton )) click.
	application runUntil: [ self problem = 'No runner.' ].
	relay failWith: nil; newTopic: 'Other' agent: 'claude'.
	(self part: #( refreshButton )) click.
	application runUntil: [ (self part: #( topicList )) items size = 3 ].
	self assert: self problem equals: ''
]

{ #category : 'tests' }
PharoRelayWindowTest >> testSendEmptiesTheComposer [

	self send: 'Add a total'.
	application runUntil: [ relay calls isNotEmpty ].
	self assert: relay calls equals: { { 'Cart'. 'Add a total'. #(  ) } }.
	self assert: self input text equals: ''
]

{ #category : 'tests' }
PharoRelayWindowTest >> testStopCancelsAWorkingTopic [

	| stop |
	stop := self part: #( chat stopButton ).
	self deny: stop isEnabled.
	cart change: { 'status' -> 'working' }.
	application runUntil: [ stop isEnabled ].
	stop click.
	application runUntil: [ relay calls isNotEmpty ].
	self assert: relay calls equals: { #( cancel 'Cart' ) }
]

{ #category : 'tests' }
PharoRelayWindowTest >> testStreamingTextSharesOneUpdate [

	1 to: 50 do: [ :count | self reply: (String new: count withAll: $a) number: 1 in: cart ].
	self reply: 'not this topic' number: 1 in: tax.
	self assert: application pendingCount <= 2.
	application runUntil: [ self shownText isNotEmpty ].
	self assert: self shownText lines equals: { 'Agent'. String new: 50 withAll: $a }
]

{ #category : 'tests' }
PharoRelayWindowTest >> testTopicMadeElsewhereKeepsSelectionAndDraft [

	self input text: 'half a thought'.
	(relay newTopic: 'Other' agent: 'claude') change: { 'title' -> 'Renamed' }.
	application runUntil: [ (self part: #( topicList )) items size = 3 ].
	self assert: (self part: #( topicList )) selectedItem identicalTo: cart.
	self assert: self input text equals: 'half a thought'
]

{ #category : 'tests' }
PharoRelayWindowTest >> testWorldMenuHasTheWindow [

	| items |
	items := (PragmaMenuBuilder pragmaKeyword: #worldMenu model: self currentWorld) in: [ :builder |
		         PharoRelayWindow menuCommandOn: builder.
		         builder itemList ].
	self assert: (items collect: [ :each | each name ]) asArray equals: #( #'Pharo Relay' )
]
