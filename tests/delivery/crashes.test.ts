import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { newTopic, openApprovals, openTopic, runTurn, textsOf } from '../support/topics.ts'

let stack
let phone

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  phone = await stack.client()
})
afterAll(() => stack.stop())

const numbers = (count) => Array.from({ length: count }, (_, n) => `${n} `)

test('with the runner stopped, history reads, and a prompt runs once when it returns', async () => {
  const { topic, info, dir } = await newTopic(phone)
  await runTurn(topic, 'before')
  await stack.runner.stop()
  const late = await stack.client()
  await late.until(() => !late.isRunnerOnline(info.runner))
  await expect(late.query(info.runner, 'agents', {})).rejects.toThrow('runner is offline')
  const view = await openTopic(late, info)
  expect(textsOf(view, 'agent')).toEqual(['echo: before'])
  const sent = view.prompt(script([{ append: 'ran', text: 'x' }]))
  await sent.accepted
  expect(view.pending.value).toMatchObject([{ state: 'queued' }])
  const made = await newTopic(late, 'Made meanwhile')
  const first = made.topic.prompt('hello')

  await stack.runner.start()
  await Promise.all([view.turnEnd(sent.id), made.topic.turnEnd(first.id)])
  await stack.runner.restart()
  await runTurn(view, 'after')
  expect(await readFile(join(dir, 'ran'), 'utf8')).toBe('x')
  expect(textsOf(made.topic, 'agent')).toEqual(['echo: hello'])
})

test('killing the relay, then the runner, mid-stream loses and doubles nothing', async () => {
  const { topic, info, dir } = await newTopic(phone)
  const other = await openTopic(await stack.client(), info)
  const tools = numbers(40).flatMap((title) => [
    { tool: { title, status: 'completed' } },
    { stream: ['a', 'b'], everyMs: 15 },
  ])
  const { id } = topic.prompt(
    script([{ append: 'ran', text: 'x' }, ...tools, { stream: numbers(5000), everyMs: 10 }]),
  )
  await topic.until(() => textsOf(topic, 'tool').length >= 3)
  await stack.relay.kill()
  const queued = topic.prompt('typed while the relay was down')
  await stack.relay.start()
  await topic.until(() => textsOf(topic, 'tool').length === 40)
  // A newcomer is shown only what the relay has saved, with the deltas that follow on from it.
  const witness = await openTopic(await stack.client(), info)
  await witness.until(() => textsOf(witness, 'agent').at(-1).startsWith('ab0 1 2 '))
  await stack.runner.restart()

  expect((await topic.turnEnd(id)).reason).toBe('interrupted')
  await Promise.all([topic, other, witness].map((view) => view.turnEnd(queued.id)))
  const fresh = await openTopic(await stack.client(), info)
  await Promise.all([fresh.loadAll(), witness.loadAll()])
  for (const view of [topic, other, witness]) expect(view.items.value).toEqual(fresh.items.value)
  expect(textsOf(fresh, 'tool')).toEqual(numbers(40).map((title) => title.trim()))
  const [cut, echo] = textsOf(fresh, 'agent').slice(-2)
  expect(`ab${numbers(5000).join('')}`.slice(0, cut.length)).toBe(cut)
  expect(echo).toBe('echo: typed while the relay was down')
  expect(await readFile(join(dir, 'ran'), 'utf8')).toBe('x')
})

test('a turn that ends while the relay is down arrives whole, even across a runner crash', async () => {
  const { topic, dir } = await newTopic(phone)
  const sent = topic.prompt(script([{ waitFor: 'go' }, { say: 'said in the dark' }]))
  await sent.settled
  await stack.relay.kill()
  await writeFile(join(dir, 'go'), '')
  const journal = join(stack.home, 'runner', 'journal', `${topic.id}.jsonl`)
  await expect.poll(() => readFile(journal, 'utf8')).toContain('"turnEnd"')
  await stack.runner.kill()
  await stack.relay.start()
  await stack.runner.start()
  expect((await topic.turnEnd(sent.id)).reason).toBe('done')
  expect(textsOf(topic, 'agent')).toEqual(['said in the dark'])
})

test('a restart of the runner closes an open approval', async () => {
  await phone.ready()
  const { topic } = await newTopic(phone)
  const { id } = topic.prompt(script([{ ask: 'Q' }]))
  const [approval] = await openApprovals(topic)
  await stack.runner.restart()
  expect((await topic.turnEnd(id)).reason).toBe('interrupted')
  expect(textsOf(topic, 'approval')).toEqual(['Q: Closed: the runner stopped'])
  await expect(topic.answer(approval.id, 'allow').settled).rejects.toThrow('closed')
})
