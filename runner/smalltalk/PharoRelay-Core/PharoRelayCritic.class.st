"
I ask Pharo's rules what they find in classes and methods. A rule that the package's manifest bans stays silent, as in the System Browser.
"
Class {
	#name : 'PharoRelayCritic',
	#superclass : 'PharoRelayAnalyzer',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'criticizing' }
PharoRelayCritic class >> critiques: request [

	| code |
	code := ((self codeIn: request) , (self codeNamedIn: request)) asIdentitySet asArray.
	^ {
		  'checked' -> code size.
		  'absent' -> (self absentIn: request).
		  'critiques' -> (code flatCollect: [ :each | self critiquesOf: each ]) } asDictionary
]

{ #category : 'private' }
PharoRelayCritic class >> critiquesOf: code [
	"A rule that fails leaves a property among the critiques, which says nothing about the code."

	^ code critiques asArray select: [ :each | each isCritique ] thenCollect: [ :critique |
		  | found |
		  found := {
			           'name' -> (self nameOf: code).
			           'title' -> critique title asString.
			           'severity' -> critique rule severity asString.
			           'rationale' -> (critique description asString trimBoth truncateWithElipsisTo: 500) } asDictionary.
		  (code isBehavior not and: [ critique sourceAnchor providesInterval ]) ifTrue: [
			  critique sourceAnchor interval ifNotEmpty: [ :interval |
				  interval first > 0 ifTrue: [ found at: 'line' put: (self lineAt: interval first in: code sourceCode) ] ] ].
		  found ]
]
