"
I load by hand those PharoRelay packages that the image has the tools for. The runner needs no help from me: it loads them itself.
"
Class {
	#name : 'BaselineOfPharoRelay',
	#superclass : 'BaselineOf',
	#category : 'BaselineOfPharoRelay',
	#package : 'BaselineOfPharoRelay'
}

{ #category : 'baselines' }
BaselineOfPharoRelay >> baseline: spec [

	<baseline>
	spec for: #common do: [
		spec
			postLoadDoIt: #protectServer;
			package: 'PharoRelay-Core';
			package: 'PharoRelay-Client' with: [ spec requires: #( 'PharoRelay-Core' ) ];
			package: 'PharoRelay-Scripting' with: [ spec requires: #( 'PharoRelay-Client' ) ];
			package: 'PharoRelay-Tests' with: [ spec requires: #( 'PharoRelay-Core' ) ];
			group: 'headless' with: #( 'PharoRelay-Core' 'PharoRelay-Client' 'PharoRelay-Scripting' ) ].
	spec for: #withCalypso do: [ spec package: 'PharoRelay-Browser' with: [ spec requires: #( 'PharoRelay-Core' ) ] ].
	spec for: #withSpec do: [
		spec
			package: 'PharoRelay-UI' with: [ spec requires: #( 'PharoRelay-Client' ) ];
			package: 'PharoRelay-UI-Tests' with: [ spec requires: #( 'PharoRelay-UI' ) ] ]
]

{ #category : 'accessing' }
BaselineOfPharoRelay >> customProjectAttributes [

	^ { #withCalypso -> #ClyFullBrowserClassContext. #withSpec -> #SpPresenter }
		  select: [ :each | Smalltalk globals includesKey: each value ]
		  thenCollect: [ :each | each key ]
]

{ #category : 'doits' }
BaselineOfPharoRelay >> protectServer [

	(Smalltalk globals at: #PharoRelayAccess) protect
]
