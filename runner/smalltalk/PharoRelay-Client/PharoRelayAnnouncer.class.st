"
I run each subscriber as whoever subscribed it. All announcements come from a shared process, where an agent's block would otherwise count as the user's.
"
Class {
	#name : 'PharoRelayAnnouncer',
	#superclass : 'Announcer',
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'subscription' }
PharoRelayAnnouncer >> weak [
	"A weak subscription cannot hold a block, so an agent's is an ordinary one."

	^ PharoRelayCaller value ifNil: [ super weak ] ifNotNil: [ self ]
]

{ #category : 'subscription' }
PharoRelayAnnouncer >> when: anAnnouncementClass do: aBlock for: aSubscriber [

	| agent |
	agent := PharoRelayCaller value.
	agent ifNil: [ ^ super when: anAnnouncementClass do: aBlock for: aSubscriber ].
	^ super
		  when: anAnnouncementClass
		  do: [ :announcement | PharoRelayCaller value: agent during: [ aBlock cull: announcement cull: self ] ]
		  for: aSubscriber
]
