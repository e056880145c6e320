"
I put a mention of a debugger's process in the composer of pharo-relay. Sending the mention hands the process to the topic.
"
Class {
	#name : 'PharoRelayAskAboutProcessCommand',
	#superclass : 'CmCommand',
	#category : 'PharoRelay-Browser',
	#package : 'PharoRelay-Browser'
}

{ #category : 'default' }
PharoRelayAskAboutProcessCommand class >> defaultDescription [

	^ 'Mention this process in pharo-relay. When you send the mention, the topic takes it over and this window closes.'
]

{ #category : 'default' }
PharoRelayAskAboutProcessCommand class >> defaultName [

	^ 'Ask agent'
]

{ #category : 'executing' }
PharoRelayAskAboutProcessCommand >> execute [

	PharoRelayDesktop current askAbout: self context
]
