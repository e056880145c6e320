"
I am the argument of an `agentBy:` block, and choose the agent of one step.
"
Class {
	#name : 'PharoRelayAgentBuilder',
	#superclass : 'Object',
	#instVars : [
		'plan'
	],
	#category : 'PharoRelay-Scripting',
	#package : 'PharoRelay-Scripting'
}

{ #category : 'agents' }
PharoRelayAgentBuilder >> agentArguments: anArray [

	PharoRelayScriptError noCounterpart: #agentArguments: instead: 'Add the command to codingAgents in ab-settings.json, and pick it with named:.'
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> antigravity [

	self named: 'antigravity'
]

{ #category : 'converting' }
PharoRelayAgentBuilder >> asPlan [

	(plan includesKey: 'agent') ifFalse: [ PharoRelayScriptError invalid: 'An agentBy: block names no agent. Write one such as [ :a | a claude ].' ].
	^ plan copy
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> claude [

	self named: 'claude'
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> codex [

	self named: 'codex'
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> copilot [

	self named: 'copilot'
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> cursorAgent [

	self named: 'cursor'
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> devin [

	self named: 'devin'
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> gemini [

	self named: 'gemini'
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> grokBuild [

	self named: 'grok'
]

{ #category : 'initialization' }
PharoRelayAgentBuilder >> initialize [

	super initialize.
	plan := Dictionary new
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> kilo [

	self named: 'kilo'
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> kiro [

	self named: 'kiro'
]

{ #category : 'options' }
PharoRelayAgentBuilder >> mode: aString [

	plan at: 'mode' put: aString asString
]

{ #category : 'options' }
PharoRelayAgentBuilder >> model: aString [

	plan at: 'model' put: aString asString
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> named: aString [
	"Any name that `pharo-relay agents` lists."

	plan at: 'agent' put: aString asString
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> opencode [

	self named: 'opencode'
]

{ #category : 'options' }
PharoRelayAgentBuilder >> planMode [

	self mode: 'plan'
]

{ #category : 'agents' }
PharoRelayAgentBuilder >> qwen [

	self named: 'qwen'
]
