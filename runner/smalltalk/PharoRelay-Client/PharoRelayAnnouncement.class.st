"
I tell of a change in a topic. I come from a background process, so defer any work on the user interface.
"
Class {
	#name : 'PharoRelayAnnouncement',
	#superclass : 'Announcement',
	#instVars : [
		'topic'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'accessing' }
PharoRelayAnnouncement >> topic [

	^ topic
]

{ #category : 'accessing' }
PharoRelayAnnouncement >> topic: aTopic [

	topic := aTopic
]
