"
I stand for a window of Pharo's debugger, on a process that ran a block until it failed. Like the real one, I terminate my session's process when I close.
"
Class {
	#name : 'PharoRelayFakeWindow',
	#superclass : 'Object',
	#instVars : [
		'session'
	],
	#category : 'PharoRelay-Tests',
	#package : 'PharoRelay-Tests'
}

{ #category : 'instance creation' }
PharoRelayFakeWindow class >> on: aBlock [

	^ self new openOn: aBlock
]

{ #category : 'closing' }
PharoRelayFakeWindow >> close [

	session interruptedProcess ifNotNil: [ :process | process terminate ].
	session clear
]

{ #category : 'initialization' }
PharoRelayFakeWindow >> openOn: aBlock [

	DefaultExecutionEnvironment beActiveDuring: [
		[
		aBlock on: Error do: [ :error |
			session := DebugSession new
				           name: error description;
				           process: Processor activeProcess context: error signalerContext;
				           exception: error;
				           yourself.
			Processor activeProcess suspend ] ] forkAt: Processor activePriority + 1 ]
]

{ #category : 'accessing' }
PharoRelayFakeWindow >> session [

	^ session
]
