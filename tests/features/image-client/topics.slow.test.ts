// The runner's side of the topic objects, which needs no Pharo.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { TOPIC_CALLS } from '../../../runner/features/image-client/topics/calls.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic } from '../../support/topics.ts'

let stack
let phone
let own
beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  phone = await stack.client()
  own = await stack.client()
})
afterAll(() => stack?.stop())

async function call(name: string, params = {}, emit = (_event) => {}) {
  const ended = new AbortController()
  onTestFinished(() => ended.abort())
  const context = { signal: ended.signal, emit, client: async () => own }
  return TOPIC_CALLS[name].run(TOPIC_CALLS[name].params.parse(params), context)
}

function subscribe(name: string, params = {}) {
  const events = []
  call(name, params, (event) => events.push(event)).catch((error) => events.push({ error }))
  return events
}

async function listedTopic(title: string) {
  const { info, dir } = await newTopic(phone, title)
  await own.until(() => own.topics.value.some(({ id }) => id === info.id))
  const send = (text: string) => call('topics.send', { topic: info.id, text, files: [] })
  return { topic: info.id, dir, send }
}

test('an agent may only read without asking, and never answers', () => {
  const ruled = (rule: string) =>
    Object.keys(TOPIC_CALLS).filter((name) => TOPIC_CALLS[name].agents === rule)
  expect(ruled('refuse')).toEqual(['topics.answer'])
  expect(ruled('allow')).toEqual([
    ...['agents', 'list', 'watch', 'find', 'wait', 'transcript', 'follow'].map(
      (name) => `topics.${name}`,
    ),
    'turns.read',
  ])
})

test("the watch gives an approval's options, and a question is answered with its values", async () => {
  const { topic, send } = await listedTopic('Asks')
  const events = subscribe('topics.watch')
  const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } }
  const turn = await send(script([{ elicit: { mode: 'form', message: 'Who?', requestedSchema } }]))
  const approvals = () =>
    events.flatMap(({ topics }) => topics).findLast(({ id }) => id === topic)?.approvals
  await expect.poll(approvals, { timeout: 20_000 }).toHaveLength(1)
  const [{ id, isQuestion, options }] = approvals()
  expect([isQuestion, options.length > 0]).toEqual([true, true])
  const after = await call('topics.answer', { topic, approval: id, answer: { name: 'Ada' } })
  expect(after.approvals).toEqual([])
  expect((await call('turns.read', { topic, turn, wait: true })).turn.reply).toContain('"Ada"')
})

test('a wait outlasts a turn whose prompt is pages back, and the prompts behind it', async () => {
  const { topic, dir, send } = await listedTopic('Long')
  const bulk = { repeat: 60, steps: [{ bigTool: 8000 }, { pause: 20 }] }
  const turn = await send(script([bulk, { say: 'Half' }, { waitFor: 'go' }]))
  await send('Next')
  const read = (wait: boolean) => call('turns.read', { topic, turn, wait })
  await expect.poll(async () => (await read(false)).turn.reply, { timeout: 20_000 }).toBe('Half')
  const waits = [read(true), call('topics.wait', { topic })]
  await read(false)
  writeFileSync(join(dir, 'go'), '')
  const [first, state] = await Promise.all(waits)
  expect([first.turn.state, state.status]).toEqual(['done', 'endTurn'])
  expect((await call('topics.transcript', { topic })).at(-2).text).toBe('echo: Next')
})

test('following sends the past once, and then only what changes', async () => {
  const { topic, send } = await listedTopic('Followed')
  await call('turns.read', { topic, turn: await send('One'), wait: true })
  const events = subscribe('topics.follow', { topic })
  await send('Two')
  const texts = () => events.flatMap(({ messages }) => messages.map(({ text }) => text))
  await expect.poll(texts).toContain('echo: Two')
  expect(texts().filter((text) => text === 'One')).toHaveLength(1)
})
