"
My message is new. Its text may still grow.
"
Class {
	#name : 'PharoRelayMessageAdded',
	#superclass : 'PharoRelayMessageAnnouncement',
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}
