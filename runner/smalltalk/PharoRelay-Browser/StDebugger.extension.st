Extension { #name : 'StDebugger' }

{ #category : '*PharoRelay-Browser' }
StDebugger class >> pharoRelayCommandsFor: aDebugger forRoot: aCommandGroup [
	"Each debugger asks for its commands as it opens, which is also how we hear of it. No fault of ours may keep it from opening."

	<extensionCommands>
	[
	PharoRelayDesktop current noteOpened: aDebugger.
	aCommandGroup / StDebuggerToolbarCommandTreeBuilder groupName register:
		((PharoRelayAskAboutProcessCommand forSpecWithIconNamed: #smallQuestion)
			 context: aDebugger;
			 yourself) ]
		on: Error
		do: [ :error | error return ]
]
