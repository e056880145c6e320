// From spawning a command to its exit, beside a Node that does nothing.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { BIN } from '../../support/processes.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { atMost, type Figure, interleaved, type Measure, spread } from '../figures.ts'

const TOPICS = 20
const ROUNDS = 15

export const measure: Measure = async (progress) => {
  const stack = await startStack({ codingAgents: [scripted] })
  const timed = (args: string[], expected: string) => async () => {
    const start = performance.now()
    const { stdout } = await promisify(execFile)(process.execPath, args, { env: stack.env })
    const took = performance.now() - start
    if (!stdout.includes(expected)) throw new Error(`${args.join(' ')} printed: ${stdout}`)
    return took
  }
  try {
    const client = await stack.client()
    for (let number = 1; number <= TOPICS; number++) {
      await client.createTopic({ title: `Topic ${number}`, agent: 'scripted' })
    }
    progress(`${ROUNDS} rounds`)
    const samples = await interleaved(
      { rounds: ROUNDS },
      {
        node: timed(['-e', '0'], ''),
        help: timed([BIN, '--help'], 'Usage:'),
        list: timed([BIN, 'topic', 'list'], `Topic ${TOPICS}`),
      },
    )
    const node = spread(samples.node)
    const figure = (measure: string, times: number[]): Figure => {
      const ours = spread(times)
      const target = atMost(ours.median / node.median, 6, '× Node')
      return { measure, unit: 'ms', ours, others: { '`node -e 0`': node }, target }
    }
    return [
      figure('`--help`', samples.help),
      figure(`\`topic list\`, ${TOPICS} topics`, samples.list),
    ]
  } finally {
    await stack.stop()
  }
}
