"
My topic was added, renamed, archived or deleted.
"
Class {
	#name : 'PharoRelayTopicsChanged',
	#superclass : 'PharoRelayAnnouncement',
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}
