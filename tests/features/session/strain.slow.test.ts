import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'

let stack
let client

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  client = await stack.client()
})
afterAll(() => stack.stop())

test('20 topics work at once, each with its own transcript', async () => {
  const go = join(stack.dir, 'go')
  const words = (n: number) => Array.from({ length: 20 }, (_, word) => `${n}.${word} `)
  const made = await Promise.all(Array.from({ length: 20 }, (_, n) => newTopic(client, `T${n}`)))
  const turns = made.map(({ topic }, n) =>
    runTurn(
      topic,
      script([
        { tool: { title: `tool ${n}`, status: 'completed' } },
        { waitFor: go },
        { stream: words(n), everyMs: 5 },
      ]),
    ),
  )
  // None may speak until all twenty are in the middle of a turn.
  await Promise.all(made.map(({ topic }) => topic.until(() => textsOf(topic, 'tool').length > 0)))
  await writeFile(go, '')
  expect((await Promise.all(turns)).map(({ reason }) => reason)).toEqual(Array(20).fill('done'))
  for (const [n, { topic }] of made.entries()) {
    expect(topic.items.value).toMatchObject([
      { kind: 'human' },
      { kind: 'tool', title: `tool ${n}` },
      { kind: 'agent', text: words(n).join('') },
      { kind: 'turnEnd' },
    ])
  }
})

test('a 20 MB tool result leaves a small entry, and can be fetched whole', {
  timeout: 120_000,
}, async () => {
  const { topic } = await newTopic(client)
  const size = 20 * 1024 * 1024
  expect((await runTurn(topic, script([{ bigTool: size }, { say: 'after' }]))).reason).toBe('done')
  const tool = topic.items.value.find(({ kind }) => kind === 'tool')
  expect(JSON.stringify(tool).length).toBeLessThan(10_000)
  const whole = await topic.readBlob(tool.content[0].body.whole)
  expect(Buffer.alloc(size, 'x').equals(whole)).toBe(true)
  expect(textsOf(topic, 'agent')).toEqual(['after'])
})

test('noise on stdout and a flood on stderr leave the turn whole', async () => {
  const { topic } = await newTopic(client)
  const steps = [{ say: 'a' }, { raw: '{not JSON' }, { flood: 6_000_000 }, { say: 'b' }]
  expect((await runTurn(topic, script(steps))).reason).toBe('done')
  expect(textsOf(topic, 'agent')).toEqual(['ab'])
})

test('updates after the turn has ended are shown, and start no turn', async () => {
  const { topic } = await newTopic(client)
  const later = [{ say: 'late' }, { tool: { title: 'Background', status: 'completed' } }]
  await runTurn(topic, script([{ say: 'early' }, { later }]))
  await topic.until(() => textsOf(topic, 'tool').length > 0)
  expect(textsOf(topic, 'agent').join('')).toBe('earlylate')
  expect(topic.head.value.card.status).toBe('endTurn')
})

test('max_tokens and refusal end the turn with their reason, and the topic goes on', async () => {
  const { topic } = await newTopic(client)
  for (const [stop, reason] of [
    ['max_tokens', 'limit'],
    ['refusal', 'refused'],
    ['end_turn', 'done'],
  ]) {
    expect((await runTurn(topic, script([{ stop }]))).reason).toBe(reason)
    expect(topic.head.value.card.status).toBe('endTurn')
  }
})
