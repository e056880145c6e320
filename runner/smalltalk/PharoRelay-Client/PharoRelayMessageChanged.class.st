"
My message has more text, or has finished.
"
Class {
	#name : 'PharoRelayMessageChanged',
	#superclass : 'PharoRelayMessageAnnouncement',
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}
