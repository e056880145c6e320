"
I tell of a message in a topic that is being followed.
"
Class {
	#name : 'PharoRelayMessageAnnouncement',
	#superclass : 'PharoRelayAnnouncement',
	#instVars : [
		'message'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'accessing' }
PharoRelayMessageAnnouncement >> message [

	^ message
]

{ #category : 'accessing' }
PharoRelayMessageAnnouncement >> message: aMessage [

	message := aMessage
]
