// `backup`, and `restore` to an empty local relay, beside asking the relay once about each topic.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { RelayCopy } from '../../../runner/features/backup/relay-copy.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { type Measure, spread } from '../figures.ts'
import { timed } from '../relay/timed.ts'

/** Making thousands would take longer than all the other measures. */
const TOPICS = 200
const machine = { codingAgents: [scripted], env: { PHARO_RELAY_PASSPHRASE: 'a long passphrase' } }

export const measure: Measure = async (progress) => {
  const source = await startStack(machine)
  const target = await startStack({ ...machine, relay: false })
  try {
    progress(`making ${TOPICS} topics`)
    const client = await source.client()
    for (let made = 0; made < TOPICS; made++) {
      await client.createTopic({ title: `Topic ${made}`, agent: scripted.name })
    }
    await source.runner.stop()
    progress('copying them')
    const relay = new RelayCopy(client.membership)
    const asking = await timed(async () => {
      for (const { id } of client.topics.value) await relay.state(id)
    })
    const file = join(source.dir, 'workspace.backup')
    const times = {
      Backup: await timeCopy(source, 'backup', file),
      Restore: await timeCopy(target, 'restore', file, '--port', '0'),
    }
    return Object.entries(times).map(([name, time]) => ({
      measure: `${name} of ${TOPICS} new topics`,
      unit: 'ms',
      ours: spread([time]),
      others: { 'one request for each, in turn': spread([asking]) },
    }))
  } finally {
    await Promise.all([source.stop(), target.stop()])
  }
}

function timeCopy(stack: Stack, ...args: string[]) {
  return timed(async () => {
    const { json, stderr } = await stack.cli(...args, '--json')
    assert.equal(json[0]?.topics, TOPICS, stderr)
  })
}
