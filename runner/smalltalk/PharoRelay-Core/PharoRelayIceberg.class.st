"
I have Iceberg adopt a commit that was made outside the image, as its own Adopt command does. I load no code and write no file. Iceberg's classes are looked up by name, since an image may lack them.
"
Class {
	#name : 'PharoRelayIceberg',
	#superclass : 'Object',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'adopting' }
PharoRelayIceberg class >> adoptHead: request [

	| repository workingCopy head answer differing |
	repository := self repositories detect: [ :each | each location fullName = (request at: 'location') ].
	workingCopy := repository workingCopy.
	"A merge in the image and a rebase in git are the user's to finish."
	(workingCopy isInMerge or: [ repository head isDetached or: [ repository headCommit isNoCommit ] ]) ifTrue: [ ^ nil ].
	head := repository headCommit.
	workingCopy referenceCommit = head ifTrue: [ ^ nil ].
	answer := { 'commit' -> head id. 'adopted' -> false. 'differing' -> #(  ) } asDictionary.
	(request at: 'filesAgree') ifFalse: [ ^ answer ].
	differing := self packagesOf: workingCopy differingFrom: head.
	differing ifNotEmpty: [ ^ answer at: 'differing' put: differing; yourself ].
	workingCopy adoptCommit: head.
	(Smalltalk globals at: #Iceberg) announcer announce: ((Smalltalk globals at: #IceRepositoryModified) for: repository).
	^ answer at: 'adopted' put: true; yourself
]

{ #category : 'adopting' }
PharoRelayIceberg class >> icebergLocations: request [

	^ self repositories collect: [ :each | each location fullName ]
]

{ #category : 'private' }
PharoRelayIceberg class >> packagesOf: workingCopy differingFrom: commit [
	"A working copy knows only the packages of its own commit, so a scratch one at the new commit is compared. A loaded package that the commit lacks differs too."

	| scratch diff changed dropped |
	scratch := workingCopy class fromWorkingCopy: workingCopy.
	scratch referenceCommit: commit.
	diff := (Smalltalk globals at: #IceDiff) new.
	diff sourceVersion: scratch; targetVersion: commit; buildForPackages: scratch loadedPackages.
	changed := scratch loadedPackages select: [ :each | diff includesPackageNamed: each name ].
	dropped := workingCopy loadedPackages reject: [ :each | scratch includesPackageNamed: each name ].
	^ (changed , dropped collect: [ :each | each name asString ]) asArray sorted
]

{ #category : 'private' }
PharoRelayIceberg class >> repositories [

	^ Smalltalk globals
		  at: #IceRepository
		  ifPresent: [ :class | class registry asArray select: [ :each | (each respondsTo: #location) and: [ each location notNil ] ] ]
		  ifAbsent: [ #(  ) ]
]

{ #category : 'requests' }
PharoRelayIceberg class >> value: request [

	^ PharoRelayScripts guard: [ self perform: ((request at: 'op') , ':') asSymbol with: request ] for: request
]
