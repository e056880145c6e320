// The text of the tour.
import { PRESETS } from '../agents/presets.ts'

export const THOUGHT =
  'I have no model, so whatever was asked, I will show what a turn looks like: a plan, a reply, and an edit that needs approval.'

export const PLAN = ['Say hello', 'Ask before changing a method', 'Point to a real agent']

export const WELCOME = `## Welcome to pharo-relay

I am a **scripted** agent: I say the same to any prompt, and I change nothing on your machine. The rest is real. These words come from a process beside your image, and reach every paired device *sealed*, so the relay cannot read them.

Say that you have a counter which should never go below zero:

\`\`\`smalltalk
CounterTest >> testStopsAtZero
	| counter |
	counter := Counter new.
	counter increment; decrement; decrement.
	self assert: counter count equals: 0
\`\`\`

An agent asks before it edits. Answer with a button, or type **yes** or **no**.`

const decrement = (body: string): string =>
  `{ #category : 'operations' }\nCounter >> decrement [\n\n\t${body}\n]\n`

export const EDIT = {
  title: 'Edit Counter >> decrement (pretend)',
  path: 'src/Counter/Counter.class.st',
  oldText: decrement('count := count - 1'),
  newText: decrement('count := count - 1 max: 0'),
}

export const ALLOWED = 'You allowed it. A real agent would now save the method and run the test.'
export const DENIED = 'You said no, so a real agent would leave the method as it is.'

const installs = PRESETS.filter(({ install }) => install)
  .slice(0, 4)
  .map(({ label, install }) => `- **${label}**: \`${install}\``)

export const NEXT_STEPS = `

### Now with a real agent

Install one on the runner's machine and log in to it:

${installs.join('\n')}

Then start a new topic and choose it. \`pharo-relay agents\` lists all that are known, and which are installed.`
