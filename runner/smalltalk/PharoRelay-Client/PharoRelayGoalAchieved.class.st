"
My topic's goal is achieved. My result is the agent's summary.
"
Class {
	#name : 'PharoRelayGoalAchieved',
	#superclass : 'PharoRelayAnnouncement',
	#instVars : [
		'result'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'accessing' }
PharoRelayGoalAchieved >> result [

	^ result
]

{ #category : 'accessing' }
PharoRelayGoalAchieved >> result: aString [

	result := aString
]
