"
An approval of my topic was opened or closed.
"
Class {
	#name : 'PharoRelayApprovalsChanged',
	#superclass : 'PharoRelayAnnouncement',
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}
