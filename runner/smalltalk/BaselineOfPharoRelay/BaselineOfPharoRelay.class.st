"
I load the PharoRelay packages by hand. The runner needs no help from me: it loads them at each launch.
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
			package: 'PharoRelay-Core';
			package: 'PharoRelay-Browser' with: [ spec requires: #( 'PharoRelay-Core' ) ];
			package: 'PharoRelay-Scripting' with: [ spec requires: #( 'PharoRelay-Client' ) ];
			package: 'PharoRelay-Client' with: [ spec requires: #( 'PharoRelay-Core' ) ];
			package: 'PharoRelay-UI' with: [ spec requires: #( 'PharoRelay-Client' ) ];
			package: 'PharoRelay-UI-Tests' with: [ spec requires: #( 'PharoRelay-UI' ) ];
			package: 'PharoRelay-Tests' with: [ spec requires: #( 'PharoRelay-Core' ) ];
			group: 'headless' with: #( 'PharoRelay-Core' ) ]
]
