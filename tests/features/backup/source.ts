import { join } from 'node:path'
import { expect } from 'vitest'
import { scratchStack } from '../../runner/cli/support.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'

export const PASSPHRASE = 'correct horse battery'
const machine = { codingAgents: [scripted], env: { PHARO_RELAY_PASSPHRASE: PASSPHRASE } }

export const say = (text) => script([{ stream: [text] }])
export const large = new Uint8Array(1_500_000).map((_, index) => index % 251)

export const startSource = () => startStack(machine)
export const newMachine = () => scratchStack({ ...machine, relay: false })

/** Gives `source` a topic with two turns and an attachment, and backs it up. */
export async function fillAndBackUp(source: Stack) {
  const client = await source.client()
  const original = await newTopic(client, 'Kept')
  await runTurn(original.topic, say('marmalade'))
  // What follows is sealed under a second key.
  const { device } = await source.client({ name: 'Lost' })
  expect((await source.cli('devices', 'revoke', device.id)).code).toBe(0)
  await runTurn(original.topic, say('butter'))
  const attachment = await original.topic.attach('large.pdf', new Blob(['%PDF-1.4', large]))
  const file = join(source.dir, 'workspace.backup')
  const made = await source.cli('backup', file, '--json')
  expect(made.json, made.stderr).toMatchObject([{ file, topics: 1 }])
  expect(made.stderr).toContain('100%')
  return { file, original, attachment, transcript: original.topic.items.value }
}
