import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { newTopic, openApprovals, openTopic, runTurn, textsOf } from '../support/topics.ts'

let stack
let phone
let laptop

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  phone = await stack.client({ name: 'Phone' })
  laptop = await stack.client({ name: 'Laptop' })
})
afterAll(() => stack.stop())

test('a turn carries thoughts, text, tools and the plan to every device', async () => {
  const { topic, info } = await newTopic(phone)
  const other = await openTopic(laptop, info)
  const diff = { type: 'diff', path: 'a.st', oldText: 'old\n', newText: 'new\n' }
  const { turn } = await runTurn(
    topic,
    script([
      { think: 'hm' },
      { plan: [['Edit', 'completed']] },
      { stream: ['one ', 'two'] },
      { tool: { toolCallId: 'a', title: 'Edit', status: 'pending' } },
      { tool: { toolCallId: 'a', status: 'completed', content: [diff] } },
    ]),
  )
  await other.turnEnd(turn)
  expect(topic.items.value).toMatchObject([
    { kind: 'human', by: { name: 'Phone' } },
    { kind: 'thought', text: 'hm' },
    { kind: 'agent', text: 'one two', open: false },
    {
      kind: 'tool',
      status: 'completed',
      content: [{ body: { text: expect.stringContaining('+new') } }],
    },
    { kind: 'turnEnd', reason: 'done' },
  ])
  expect(other.items.value).toEqual(topic.items.value)
  expect(other.head.value.plan).toEqual([{ text: 'Edit', status: 'completed' }])
  await laptop.until(
    () => laptop.topics.value.find(({ id }) => id === info.id)?.status === 'endTurn',
  )
})

test('prompts wait their turn in order; a withdrawn one never runs, a taken one stays', async () => {
  const { topic, dir, info } = await newTopic(phone)
  const running = topic.prompt(script([{ waitFor: 'go' }]))
  await running.settled
  const [a, b, c] = ['a', 'b', 'c'].map((text) => topic.prompt(script([{ append: 'ran', text }])))
  expect(topic.pending.value.map(({ state }) => state)).toEqual(['sending', 'sending', 'sending'])
  await c.accepted
  const other = await openTopic(laptop, info)
  expect(other.pending.value).toMatchObject([a, b, c].map(({ id }) => ({ id, state: 'queued' })))
  await other.withdraw(b.id)
  await expect(b.settled).rejects.toThrow('withdrawn')
  await expect(other.withdraw(running.id)).rejects.toThrow('already taken')
  await writeFile(join(dir, 'go'), '')
  await topic.turnEnd(c.id)
  expect(await readFile(join(dir, 'ran'), 'utf8')).toBe('ac')
  expect(topic.pending.value).toEqual([])
})

test('two approvals are answered out of order, past a waiting prompt', async () => {
  const { topic } = await newTopic(phone)
  const { id } = topic.prompt(script([{ ask: ['First', 'Second'] }]))
  topic.prompt('waits')
  const [first, second] = await openApprovals(topic, 2)
  await topic.answer(second.id, 'deny').settled
  expect(topic.head.value.card.status).toBe('waitingForHuman')
  await topic.answer(first.id, 'allow').settled
  await topic.turnEnd(id)
  expect(textsOf(topic, 'agent')[0]).toBe('Second: deny\nFirst: allow\n')
})

test('of two devices answering together one wins, and both see which', async () => {
  const { topic, info } = await newTopic(phone)
  const other = await openTopic(laptop, info)
  const { id } = topic.prompt(script([{ ask: 'Q' }]))
  const [approval] = await openApprovals(topic)
  const [mine, theirs] = await Promise.allSettled([
    topic.answer(approval.id, 'allow').settled,
    other.answer(approval.id, 'deny').settled,
  ])
  expect([mine.status, theirs.status].sort()).toEqual(['fulfilled', 'rejected'])
  const [name, option] = mine.status === 'fulfilled' ? ['Phone', 'allow'] : ['Laptop', 'deny']
  for (const view of [topic, other]) {
    await view.turnEnd(id)
    expect(view.items.value.find(({ kind }) => kind === 'approval').verdict.by.name).toBe(name)
    expect(textsOf(view, 'agent')).toEqual([`Q: ${option}\n`])
  }
})

test('a typed "yes" answers only the approval that was shown', async () => {
  const { topic } = await newTopic(phone)
  topic.prompt(script([{ ask: 'Harmless' }, { ask: 'Dangerous' }]))
  const [shown] = await openApprovals(topic)
  await topic.reply('yes', shown).answer.settled
  const later = await topic.until(() =>
    topic.head.value.approvals.find(({ id }) => id !== shown.id),
  )
  await expect(topic.reply('yes', shown).answer.settled).rejects.toThrow('already been answered')
  await topic.turnEnd(topic.reply('No, use a Dictionary', later).prompt.id)
  expect(textsOf(topic, 'agent').join('')).toBe(
    'Harmless: allow\nDangerous: deny\necho: use a Dictionary',
  )
})

test.each([
  ['cancel', 'cancelled', 'cancelled'],
  ['a dead agent', 'failed', 'agentExited'],
])('%s closes an open approval, and the topic stays usable', async (how, reason, verdict) => {
  const { topic, dir } = await newTopic(phone)
  const { id } = topic.prompt(script([{ pid: 'pid' }, { ask: 'Q' }, { waitFor: 'never' }]))
  await openApprovals(topic)
  if (how === 'cancel') topic.cancel()
  else process.kill(Number(await readFile(join(dir, 'pid'), 'utf8')), 'SIGKILL')
  expect((await topic.turnEnd(id)).reason).toBe(reason)
  expect(topic.items.value.find(({ kind }) => kind === 'approval').verdict.reason).toBe(verdict)
  expect(topic.head.value.card).toMatchObject({ status: 'endTurn', approvals: [] })
  expect((await runTurn(topic, 'again')).reason).toBe('done')
})

test('long output is fetched on demand, and a long log opens on its last page', async () => {
  const { topic, info } = await newTopic(phone)
  const text = 'é'.repeat(150_000)
  const content = [{ type: 'content', content: { type: 'text', text } }]
  await runTurn(topic, script([{ tool: { title: 'Big', status: 'completed', content } }]))
  await runTurn(topic, script([{ say: text }]))
  await runTurn(topic, 'last')
  const other = await openTopic(laptop, info)
  expect([other.hasOlder.value, textsOf(other, 'tool')]).toEqual([true, []])
  await other.loadAll()
  expect(other.items.value).toEqual(topic.items.value)
  const { body } = other.items.value.find(({ kind }) => kind === 'tool').content[0]
  expect(body.text.length).toBeLessThan(10_000)
  expect(await other.readBody(body)).toBe(text)
})

test('a topic opens on a short page, and older pages are full', async () => {
  const { topic, info } = await newTopic(phone)
  const reply = { repeat: 90, steps: [{ say: 'x'.repeat(100) }] }
  for (let turn = 0; turn < 12; turn++) await runTurn(topic, script([reply]))
  const other = await openTopic(laptop, info)
  expect(textsOf(other, 'agent')).toHaveLength(3)
  await other.loadOlder()
  expect(textsOf(other, 'agent')).toHaveLength(10)
})

test('a bad directory or agent creates nothing', async () => {
  const before = phone.topics.value.length
  await expect(newTopic(phone, 'T', { dir: stack.home })).rejects.toThrow('--allow-dir')
  await expect(newTopic(phone, 'T', { agent: 'sh -c id' })).rejects.toThrow('sh -c id')
  expect(phone.topics.value).toHaveLength(before)
})

test('a deleted topic is gone from every device, and stays gone', async () => {
  const { topic, info, dir } = await newTopic(phone)
  await runTurn(topic, script([{ write: 'mine', text: 'kept' }]))
  await laptop.deleteTopic(info.id)
  await phone.until(() => phone.topics.value.every(({ id }) => id !== info.id))
  await expect(openTopic(laptop, info)).rejects.toThrow('deleted')
  expect(await readFile(join(dir, 'mine'), 'utf8')).toBe('kept')
})
