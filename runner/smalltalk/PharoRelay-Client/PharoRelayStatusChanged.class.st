"
My topic has a new status.
"
Class {
	#name : 'PharoRelayStatusChanged',
	#superclass : 'PharoRelayAnnouncement',
	#instVars : [
		'status'
	],
	#category : 'PharoRelay-Client',
	#package : 'PharoRelay-Client'
}

{ #category : 'accessing' }
PharoRelayStatusChanged >> status [

	^ status
]

{ #category : 'accessing' }
PharoRelayStatusChanged >> status: aSymbol [

	status := aSymbol
]
