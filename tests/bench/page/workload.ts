import type { Step } from '../../support/scripted-agent.ts'

const times = <T>(count: number, make: (n: number) => T) =>
  Array.from({ length: count }, (_, n) => make(n))

const prose = (n: number) =>
  `The method \`Account>>withdraw${n}:\` checks the balance **before** it takes the lock, so two ` +
  'processes can both pass the check. Moving the test into the critical section closes that gap, ' +
  'and the [Pharo book](https://books.pharo.org) advises the same for *any* shared state.'

const list = (n: number) =>
  times(
    4,
    (k) => `- Sender ${k} of \`deposit${n}:\` expects an error, and **still** gets one`,
  ).join('\n')

const method = (n: number) => `Account >> withdraw${n}: anAmount
	"Answer the new balance, or signal an error."
	| remaining |

	lock critical: [
		remaining := balance - anAmount.
		remaining < 0 ifTrue: [ ^ InsufficientFunds signal: 'Short by ' , remaining abs printString ].
		history add: #withdrawal -> anAmount.
		balance := remaining ].
	^ balance`

const fenced = (source: string) => `\`\`\`smalltalk\n${source}\n\`\`\``
const code = (n: number) => fenced(method(n))

const table = (n: number) =>
  [
    '| Test | Result | Time |\n| --- | --- | ---: |',
    ...times(5, (k) => `| \`testWithdraw${n}Case${k}\` | passed | ${k + 3} ms |`),
  ].join('\n')

/** Prose, lists, code and tables under numbered headings. */
export function reply(chars: number): string {
  let text = ''
  for (let n = 0; text.length < chars; n++)
    text += `${[`## Part ${n}`, prose(n), list(n), prose(n), code(n), table(n)].join('\n\n')}\n\n`
  return text
}

/** One fenced block, as when an agent shows a whole file. */
export function listing(chars: number): string {
  let methods = ''
  for (let n = 0; methods.length < chars; n++) methods += `${method(n)}\n\n`
  return `${fenced(methods)}\n\n`
}

export function inChunks(text: string, chars: number): string[] {
  return times(Math.ceil(text.length / chars), (n) => text.slice(n * chars, (n + 1) * chars))
}

/** Of each ten entries, six are tool calls, one is a thought and three are messages. */
export function entries(from: number, count: number): Step[] {
  return times(count, (index): Step => {
    const n = from + index
    if (n % 10 === 0) return { say: `Entry ${n}. ${prose(n)}` }
    if (n % 10 === 3) return { think: prose(n) }
    if (n % 10 === 6) return { say: `Entry ${n} has these senders:\n\n${list(n)}` }
    if (n % 10 === 8) return { say: `Entry ${n} is now:\n\n${code(n)}` }
    const content = [{ type: 'content', content: { type: 'text', text: code(n) } }]
    return {
      tool: { title: `Read Account${n}.class.st`, kind: 'read', status: 'completed', content },
    }
  })
}
