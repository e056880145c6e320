Extension { #name : 'PharoRelay' }

{ #category : '*PharoRelay-Scripting' }
PharoRelay class >> groupRunBy: aBlock [

	^ (self groupScriptBy: aBlock) run
]

{ #category : '*PharoRelay-Scripting' }
PharoRelay class >> groupScriptBy: aBlock [

	^ PharoRelayGroupBuilder build: aBlock
]

{ #category : '*PharoRelay-Scripting' }
PharoRelay class >> orchestrationAt: anId [

	^ PharoRelayOrchestration registeredAt: anId
]

{ #category : '*PharoRelay-Scripting' }
PharoRelay class >> releaseOrchestrations [

	PharoRelayOrchestration unregisterEnded
]

{ #category : '*PharoRelay-Scripting' }
PharoRelay class >> runBy: aBlock [

	^ (self scriptBy: aBlock) run
]

{ #category : '*PharoRelay-Scripting' }
PharoRelay class >> scriptBy: aBlock [

	^ PharoRelayOrchestrationBuilder build: aBlock
]
