import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { forkTopic } from '../../../shared/features/fork/client.ts'
import { evaluate, startModelServer } from '../../support/model-server.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, openTopic, runTurn, textsOf } from '../../support/topics.ts'

const modes = {
  currentModeId: 'ask',
  availableModes: ['ask', 'bold'].map((id) => ({ id, name: id })),
}
const agent = (name: string, reach: string, replies = {}) => ({
  ...scripted,
  name,
  env: {
    SCRIPTED_FORKS: reach,
    SCRIPTED_OFFER: JSON.stringify({ modes }),
    SCRIPTED_REPLIES: JSON.stringify(replies),
  },
})

let stack: Stack
let client: RelayClient
let server: Awaited<ReturnType<typeof startModelServer>>
beforeAll(async () => {
  server = await startModelServer()
  stack = await startStack({
    settings: { smalltalkBaseUrl: server.baseUrl },
    codingAgents: [
      scripted,
      agent('any', 'any'),
      agent('latest', 'latest'),
      agent('failing', 'any', { 'session/fork': { error: { code: -32603, message: 'No room' } } }),
      agent('hanging', 'any', { 'session/fork': null }),
    ],
  })
  client = await stack.client()
})
afterAll(() => Promise.all([stack?.stop(), server?.model.stop()]))

const fork = async (topic: TopicClient, turn?: string) =>
  openTopic(client, await forkTopic(client, topic, { turn }))

/** The prompts that the agent had before this question. */
async function recalled(topic: TopicClient) {
  await runTurn(topic, script([{ recall: true }]))
  return JSON.parse(textsOf(topic, 'agent').at(-1)).slice(0, -1)
}

test('a fork has the past up to its exchange, and outlives the original', async () => {
  const settings = { agentIdleSeconds: 77 }
  const { topic, dir } = await newTopic(client, 'Tree', { agent: 'any', packages: ['A'], settings })
  await topic.control('pick', { picker: 'mode', choice: 'bold' })
  const first = `${script([{ bigTool: 600_000 }, { say: '😀é'.repeat(15_000) }])}\n[a.txt]`
  const attachments = [await topic.attach('a.txt', new Blob(['attached']))]
  const end = await topic.turnEnd(topic.prompt(first, { attachments }).id)
  const kept = topic.items.value
  const busy = topic.prompt(script([{ waitFor: 'never' }]))
  await busy.settled
  const before = { items: topic.items.value, card: topic.head.value.card }

  const heir = await fork(topic, end.turn)
  expect({ items: topic.items.value, card: topic.head.value.card }).toEqual(before)
  await client.deleteTopic(topic.id)
  await heir.loadAll()
  expect(heir.items.value.slice(0, -1)).toEqual(kept)
  expect(textsOf(heir, 'system').at(-1)).toContain('Test device forked this topic from "Tree"')
  const forkOf = { topic: topic.id, title: 'Tree', turn: end.turn }
  expect(heir.head.value).toMatchObject({
    settings,
    card: { title: '(Fork) Tree', dir, packages: ['A'], status: 'endTurn', forkOf },
  })
  const [{ body }] = heir.items.value.find(({ kind }) => kind === 'tool').content
  expect(await heir.readBody(body)).toHaveLength(600_000)
  expect(Buffer.from(await heir.readBlob(attachments[0].blob)).toString()).toBe('attached')
  expect(await recalled(heir)).toEqual([expect.stringContaining(first)])
  await runTurn(heir, script([{ session: true }]))
  expect(JSON.parse(textsOf(heir, 'agent').at(-1)).picks).toEqual({ set_mode: 'bold' })
  const { hits } = await client.query(heir.runner, 'search', { text: 'bigTool', limit: 1 })
  expect(hits).toMatchObject([{ topic: heir.id }])
})

test('the agent remembers what it did then, across resets and turns that it never got', async () => {
  const { topic } = await newTopic(client, 'Resets', { agent: 'any' })
  const blob = { id: 'no-such-blob', parts: 1, bytes: 1 }
  const attachments = [{ name: 'lost.txt', mimeType: 'text/plain', blob }]
  const unheard = () => topic.turnEnd(topic.prompt('unheard', { attachments }).id)
  const one = await runTurn(topic, 'one')
  const failed = await unheard()
  expect(failed.reason).toBe('failed')
  const two = await runTurn(topic, 'two')
  await topic.control('reset', {})
  const afterReset = await unheard()
  await runTurn(topic, 'three')

  expect(await recalled(await fork(topic, failed.turn))).toEqual(['one'])
  expect(await recalled(await fork(topic, afterReset.turn))).toEqual([])
  const latest = await fork(topic)
  expect(await recalled(latest)).toEqual(['three'])
  expect(await recalled(await fork(latest, two.turn))).toEqual(['one', 'two'])

  const { stdout } = await stack.cli(
    'topic',
    'fork',
    topic.id,
    '--at',
    '1',
    '--title',
    'T',
    '--json',
  )
  expect(JSON.parse(stdout)).toMatchObject({ title: 'T', forkOf: { turn: one.turn } })
  expect(await stack.cli('topic', 'fork', topic.id, '--at', '-6')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('from 1 to 5'),
  })
})

test('the built-in agent forks before a summary, in the mode that an approval chose', async () => {
  const { model } = server
  async function exchange(topic: TopicClient, prompt: string, text = 'Ok.') {
    model.reply({ text })
    const end = await runTurn(topic, prompt)
    expect(end.reason, end.detail).toBe('done')
    return { turn: end.turn, input: model.requests.at(-1) }
  }
  const { topic } = await newTopic(client, 'Built in', { agent: 'smalltalk' })
  const quince = await exchange(topic, 'quince')
  await exchange(topic, 'rowan')
  const compacted = await exchange(topic, '/compact', 'Trees were named.')
  model.reply({ tool: evaluate('1') }, { text: 'Thinking', hang: true })
  topic.prompt('dunlin')
  const [approval] = await openApprovals(topic)
  await topic.answer(approval.id, 'always').settled
  await topic.until(() => textsOf(topic, 'agent').includes('Thinking'))

  const early = await fork(topic, quince.turn)
  const { input } = await exchange(early, 'Go on')
  expect(input).toContain('quince')
  expect(input).not.toMatch(/rowan|Trees|dunlin/)
  expect(early.head.value.offer.mode.current).toBe('auto')

  await topic.cancel().settled
  await topic.until(() => !topic.head.value.card.turn)
  await topic.control('reset', {})
  const late = await fork(topic, compacted.turn)
  expect(late.head.value.offer.model.current).toContain('m1')
  const summarised = (await exchange(late, 'Go on')).input
  expect(summarised).toContain('Trees were named.')
  expect(summarised).not.toMatch(/quince|rowan|dunlin/)
})

test('other agents fork at the latest exchange, or not at all', async () => {
  const { topic } = await newTopic(client, 'Others', { agent: 'latest' })
  await expect(fork(topic)).rejects.toThrow('no finished exchange')
  const one = await runTurn(topic, 'one')
  await runTurn(topic, 'two')
  await expect(fork(topic, one.turn)).rejects.toThrow('only at its latest')
  const heir = await fork(topic)
  await runTurn(topic, 'three')
  expect(await recalled(heir)).toEqual(['one', 'two'])

  await topic.control('setAgent', { agent: 'scripted' })
  await runTurn(topic, 'four')
  await expect(fork(topic)).rejects.toThrow('has not said that it can fork')
  await topic.control('setAgent', { agent: 'any' })
  await runTurn(topic, 'five')
  await expect(fork(topic, one.turn)).rejects.toThrow('before any started')
})

test('a failure or a crash midway leaves nothing', async () => {
  const { topic: failing } = await newTopic(client, 'Failing', { agent: 'failing' })
  const { topic: hanging } = await newTopic(client, 'Hanging', { agent: 'hanging' })
  await Promise.all([runTurn(failing, 'one'), runTurn(hanging, 'one')])
  const files = (folder: string) =>
    readdirSync(stack.home, { recursive: true }).filter((path) => path.includes(join(folder, '/')))
  const before = { journals: files('journal'), topics: client.topics.value.length }

  await expect(fork(failing)).rejects.toThrow('No room')
  const lost = expect(fork(hanging)).rejects.toThrow('offline')
  await expect.poll(() => files('forking')).toHaveLength(1)
  await stack.runner.restart()
  await lost
  await runTurn(hanging, 'two')
  expect(files('forking')).toEqual([])
  expect({ journals: files('journal'), topics: client.topics.value.length }).toEqual(before)
})
