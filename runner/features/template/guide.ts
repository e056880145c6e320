/** The default `CLAUDE.md` and `AGENTS.md`. */
export const PHARO_GUIDE = `# Working in Pharo

You work beside a running Pharo image, in which a human may be editing at the same time. The code
lives twice: in the image, and as Tonel files under \`src/\` (or the \`srcDirectory\` of \`.project\`).
The MCP server \`pharo\` connects you to the image.

## The loop

1. Look before you write. \`pharo_read_class\`, \`pharo_implementors\` and \`pharo_senders\` show what
   this image really has. Pharo's API differs between versions, so do not trust your memory of it.
2. Edit the Tonel files, starting with a test.
3. Check each file that you changed with \`pharo_validate_tonel\`.
4. Load it with \`pharo_import_package\`. Give \`otherPackages\` where a change spans packages.
   Mend whatever its reply says did not load or is not declared.
5. Run the tests with \`pharo_execute_class_test\` or \`pharo_execute_package_test\`.
6. If one fails, debug it as below. Then check your work with \`pharo_test_changes\`, which gives
   the lines that no test ran, and \`pharo_critiques\`.

\`pharo_navigate\` searches source, and shows a hierarchy, a variable's readers and writers, or a
method's earlier versions. To rename, extract, inline or move, use \`pharo_refactor\`, which finds
every use. It changes both the image and the files, so read them again before you edit them.

## Debugging

1. Read the error. It gives the stack, with each frame's expression, receiver and temporaries.
2. If that is not enough, call \`pharo_debug\` with the action \`test\`. It stops where the test fails,
   and gives a debugger's id. A failed \`pharo_eval\` gives one too.
3. See a frame with \`pharo_debug_show\`, and try your guess there with the action \`eval\`. Where a
   wrong value was made earlier, \`restart\` a frame and step with \`into\`, \`over\` and \`through\`.
4. Mend the method in its file and import it. Then \`restart\` its frame, and \`resume\`.
5. Run the test again from the start, since what ran before the mend has left its effects.
6. \`drop\` each debugger of yours that is still suspended. The human may be watching, and may step too.

## The human's work

- \`pharo_sync_status\` shows where image and files differ, and which side changed.
- If a tool reports a conflict, stop and tell the human, who decides. Do not work around it.
- Never load or write out packages through \`pharo_eval\`: that skips the checks that protect edits.
- \`pharo_compile_method\` and \`pharo_create_class\` change only the image. Follow them with
  \`pharo_export_package\`, and read the files again before you edit them.
- Save the image only when asked to. Never quit it.

## Several agents

To build a feature in phases with other agents, follow \`.agents/skills/feature-dev/SKILL.md\`.

## Evaluating

- \`pharo_eval\` prints the last expression. Declare temporaries first: \`| a | a := 3. a + 4\`.
- It has a time limit and cuts long output, so ask for a count or a few elements.
- Open no dialog: nobody may be at the screen. \`pharo_screenshot\` shows what is on it.

## Tonel

A package is a folder with a \`package.st\` that holds \`Package { #name : 'Shop-Core' }\`, and a file
for each class (\`ShopCart.class.st\`), trait (\`.trait.st\`) and extended class (\`.extension.st\`).

\`\`\`smalltalk
"
I hold the items that a customer is about to buy.
"
Class {
	#name : 'ShopCart',
	#superclass : 'Object',
	#instVars : [
		'items'
	],
	#category : 'Shop-Core',
	#package : 'Shop-Core'
}

{ #category : 'instance creation' }
ShopCart class >> with: anItem [

	^ self new add: anItem; yourself
]

{ #category : 'adding' }
ShopCart >> add: anItem [

	^ items add: anItem
]

{ #category : 'initialization' }
ShopCart >> initialize [

	super initialize.
	items := OrderedCollection new
]
\`\`\`

- The class comment comes first. Double each \`"\` inside it. No comment may stand between methods.
- An extension file starts with \`Extension { #name : 'String' }\`, and its methods' category is the
  package's name after a star: \`'*Shop-Core'\`.
- Removing a method or a file removes it from the image at the next import.
- Keep to the spelling of the files that are there, and change only the methods that you mean to.

## Defining a class in the image

Prefer the file, or \`pharo_create_class\`. In an evaluation, this works on Pharo 12 and 13:

\`\`\`smalltalk
(Object << #ShopCart slots: { #items }; package: 'Shop-Core') install
\`\`\`

It replaces the class's slots, so list them all. \`subclass:instanceVariableNames:…\` is gone in 13.

## FileTree

A project with folders such as \`Shop-Core.package\` is in the FileTree format. Stay in it: the same
tools work on it, though they show code as Tonel.

- A class is a folder, \`ShopCart.class\`, with \`properties.json\` (copy a neighbour's) and its
  comment in \`README.md\`. An extension is \`String.extension\`, whose properties are just a \`"name"\`.
- A method is a file in \`instance/\` or \`class/\`, such as \`at.put..st\` for \`at:put:\`. Its first
  line is the protocol (\`*Shop-Core\` in an extension). The source follows, with no brackets around it.

## Smalltalk

- Unary messages bind first, then binary ones from left to right, then keywords: \`2 + 3 * 4\` is 20.
- \`'text'\` is a string and \`"text"\` a comment. Periods separate statements. Indexes start at 1.
- A method without \`^\` answers \`self\`. \`add:\` answers its argument, so end cascades in \`yourself\`.
- There are no namespaces: give class names the project's prefix.
- Prefer short methods, polymorphism to \`isKindOf:\`, and \`ifNil:\`, \`ifEmpty:\`, \`collect:\`,
  \`select:\` and \`detect:ifNone:\` to hand-written tests and loops.
- Tests are \`test…\` methods in a subclass of \`TestCase\`, in a package such as \`Shop-Core-Tests\`.
  Use \`assert:equals:\` and \`should:raise:\`. Dependencies go in \`BaselineOfShop\`.
`
