"
My orchestration has stopped waiting for its run, whether that succeeded or not.
"
Class {
	#name : 'PharoRelayOrchestrationEnded',
	#superclass : 'Announcement',
	#instVars : [
		'orchestration'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'accessing' }
PharoRelayOrchestrationEnded >> orchestration [

	^ orchestration
]

{ #category : 'accessing' }
PharoRelayOrchestrationEnded >> orchestration: anOrchestration [

	orchestration := anOrchestration
]
