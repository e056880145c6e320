"
I put mentions of the selected methods in the composer of pharo-relay.
"
Class {
	#name : 'PharoRelayAskAboutMethodCommand',
	#superclass : 'SycMethodCommand',
	#category : 'PharoRelay-Browser',
	#package : 'PharoRelay-Browser'
}

{ #category : 'activation' }
PharoRelayAskAboutMethodCommand class >> browserMenuActivation [

	<classAnnotation>
	^ CmdContextMenuActivation byRootGroupItemOrder: 100 for: ClyMethod asCalypsoItemContext
]

{ #category : 'accessing' }
PharoRelayAskAboutMethodCommand >> defaultMenuItemName [

	^ 'Ask agent'
]

{ #category : 'execution' }
PharoRelayAskAboutMethodCommand >> execute [

	| mentions |
	mentions := methods collect: [ :each |
		            '@' , each methodClass instanceSide name , (each methodClass isClassSide ifTrue: [ ' class>>' ] ifFalse: [ '>>' ]) , each selector ].
	PharoRelayFeed current ask: (' ' join: mentions)
]
