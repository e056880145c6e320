"
I put mentions of the selected classes in the composer of pharo-relay.
"
Class {
	#name : 'PharoRelayAskAboutClassCommand',
	#superclass : 'SycClassCommand',
	#category : 'PharoRelay-Browser',
	#package : 'PharoRelay-Browser'
}

{ #category : 'activation' }
PharoRelayAskAboutClassCommand class >> browserMenuActivation [

	<classAnnotation>
	^ CmdContextMenuActivation byRootGroupItemOrder: 100 for: ClyFullBrowserClassContext
]

{ #category : 'accessing' }
PharoRelayAskAboutClassCommand >> defaultMenuItemName [

	^ 'Ask agent'
]

{ #category : 'execution' }
PharoRelayAskAboutClassCommand >> execute [

	| mentions |
	mentions := classes collect: [ :each | '@' , each instanceSide name ].
	PharoRelayFeed current ask: (' ' join: mentions)
]
