import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { failureOf, isUnread } from '../../../shared/client/workspace/attention.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn } from '../../support/topics.ts'

let stack: Stack
let client

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  client = await stack.client()
})
afterAll(() => stack?.stop())

/** The topic as the list has it, once `holds` is true of it. */
const listed = (topic, holds) =>
  client.until(() => client.topics.value.find((info) => info.id === topic.id && holds(info)))
const cardOf = (topic) => topic.head.value.card

test('a failed turn says why and rises, until the next turn', async () => {
  const { topic } = await newTopic(client, 'Quota')
  const end = await runTurn(topic, script([{ error: 'Out of quota' }]))
  const { topic: later } = await newTopic(client, 'Later')
  await runTurn(later, 'hello')
  await listed(later, isUnread)

  const { json } = await stack.cli('topic', 'list', '--json')
  expect(json[0]).toMatchObject({
    title: 'Quota',
    status: 'endTurn',
    failure: 'failed',
    lastTurn: { reason: 'failed', at: end.at },
    lastLine: expect.stringContaining('Out of quota'),
    unread: true,
  })
  expect((await stack.cli('topic', 'list')).stdout).toMatch(/✗ failed .* unread +Quota/)
  await runTurn(topic, 'again')
  expect(failureOf(cardOf(topic))).toBeUndefined()
})

test('the last line is the prompt, and then the last words of the reply', async () => {
  const { topic } = await newTopic(client)
  const stream = ['First.\n\n- **All', ' 12** tests `pass`\r\n', '```\n\n---\n']
  await runTurn(topic, script([{ stream }]))
  expect(cardOf(topic).lastLine).toBe('All 12 tests pass')
  await runTurn(topic, script([{ say: `Begins ${'long '.repeat(5000)}` }]))
  expect(cardOf(topic).lastLine).toMatch(/^Begins long .{140,150}…$/)
  const prompt = script([{ ask: 'May I?' }])
  topic.prompt(prompt)
  await openApprovals(topic)
  expect(cardOf(topic).lastLine).toBe(prompt)
  await topic.cancel().settled
})

test('a read mark covers only what was seen, and is no activity', async () => {
  const { topic } = await newTopic(client)
  const first = await runTurn(topic, 'one')
  const second = await runTurn(topic, 'two')
  await topic.control('markRead', { item: first.item })
  expect(isUnread(cardOf(topic))).toBe(true)
  await topic.control('markRead', { item: Number.MAX_SAFE_INTEGER })
  await topic.control('markRead', { item: first.item })
  expect(cardOf(topic).readTo).toBe(second.item)
  expect((await listed(topic, ({ readTo }) => readTo === second.item)).updatedAt).toBe(second.at)
  await runTurn(topic, 'three')
  expect(isUnread(cardOf(topic))).toBe(true)
  expect((await stack.cli('topic', 'read', topic.id, '--json')).json[0].unread).toBe(false)
})

test('an archived topic leaves the table but not the JSON, and returns with a prompt', async () => {
  const dir = join(stack.root, '-shop $(x)')
  await mkdir(dir)
  const { topic } = await newTopic(client, 'Filed', { dir })
  const run = async (verb) => (await stack.cli('topic', verb, topic.id, '--json')).json[0]
  const table = async (...flags) => (await stack.cli('topic', 'list', ...flags)).stdout
  expect(await run('pin')).toMatchObject({ pinned: true, archived: false, project: dir })
  expect(await run('archive')).toMatchObject({ pinned: false, archived: true })
  await listed(topic, ({ archived }) => archived)
  const [plain, archive, json] = await Promise.all([
    table(),
    table('--archived', '--group'),
    table('--json'),
  ])
  expect(plain).not.toContain('Filed')
  expect(archive).toMatch(/^-shop \$\(x\)\n.*\n.*archived +Filed\n$/)
  expect(json).toContain('Filed')

  topic.prompt(script([{ ask: 'May I?' }]))
  await openApprovals(topic)
  expect(cardOf(topic).archived).toBeUndefined()
  await expect(topic.control('archive', { archived: true })).rejects.toThrow('works or needs you')
  await topic.cancel().settled
})
