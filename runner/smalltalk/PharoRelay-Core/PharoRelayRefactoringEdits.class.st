"
I describe the changes that a refactoring would make, as a list of edits. Each names a definition and its package, with its text before and after. For a class, the text is one line about the part that changes.
"
Class {
	#name : 'PharoRelayRefactoringEdits',
	#superclass : 'Object',
	#instVars : [
		'edits'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'describing' }
PharoRelayRefactoringEdits class >> of: change [

	^ self new add: change; edits
]

{ #category : 'describing' }
PharoRelayRefactoringEdits >> add: change [

	(change isKindOf: RBRenameClassChange) ifTrue: [ self addClassRename: change ].
	(change isKindOf: RBRenameVariableChange) ifTrue: [ self addClass: change changeClass before: 'variable ' , change oldName after: 'variable ' , change newName ].
	(change isKindOf: RBCompositeRefactoryChange) ifTrue: [ ^ change changes do: [ :each | self add: each ] ].
	(change isKindOf: RBAddMethodChange) ifTrue: [ ^ self addMethod: change source: change source protocol: change protocol ].
	(change isKindOf: RBRemoveMethodChange) ifTrue: [ ^ self addMethod: change source: '' protocol: nil ].
	((change isKindOf: RBAddInstanceVariableChange) or: [ change isKindOf: RBAddClassVariableChange ]) ifTrue: [
		^ self addClass: change changeClass before: '' after: 'variable ' , change variable ].
	((change isKindOf: RBRemoveInstanceVariableChange) or: [ change isKindOf: RBRemoveClassVariableChange ]) ifTrue: [
		^ self addClass: change changeClass before: 'variable ' , change variable after: '' ].
	self addClass: change changeClass before: '' after: change changeString
]

{ #category : 'private' }
PharoRelayRefactoringEdits >> add: name in: packageName before: before after: after [

	edits add: { 'name' -> name. 'package' -> packageName. 'before' -> before. 'after' -> after } asDictionary
]

{ #category : 'private' }
PharoRelayRefactoringEdits >> addClass: class before: before after: after [

	self add: class instanceSide name in: class package name before: before after: after
]

{ #category : 'private' }
PharoRelayRefactoringEdits >> addClassRename: change [
	"The engine lists no change for subclasses, users of a trait and extensions, but their files hold the name too."

	| class rename |
	class := change changeClass.
	rename := [ :each :role | self addClass: each before: role , change oldName after: role , change newName ].
	rename value: class value: 'name '.
	(class subclasses sorted: #name ascending) do: [ :each | rename value: each value: 'superclass ' ].
	class isTrait ifTrue: [ (class users asArray sorted: #name ascending) do: [ :each | rename value: each value: 'trait ' ] ].
	(class extendingPackages asArray sorted: #name ascending) do: [ :each |
		self add: class name in: each name before: 'extension of ' , change oldName after: 'extension of ' , change newName ]
]

{ #category : 'private' }
PharoRelayRefactoringEdits >> addMethod: change source: source protocol: protocol [

	| class old package |
	class := change changeClass.
	old := class compiledMethodAt: change selector ifAbsent: [ nil ].
	package := (old ifNil: [ class ]) package.
	(protocol isString and: [ protocol beginsWith: '*' ]) ifTrue: [
		package := (Smalltalk globals organization packageMatchingExtensionName: protocol allButFirst) ifNil: [ package ] ].
	self add: class name , '>>' , change selector in: package name before: (old ifNil: [ '' ] ifNotNil: [ old sourceCode ]) after: source
]

{ #category : 'accessing' }
PharoRelayRefactoringEdits >> edits [

	^ edits asArray
]

{ #category : 'initialization' }
PharoRelayRefactoringEdits >> initialize [

	super initialize.
	edits := OrderedCollection new
]
