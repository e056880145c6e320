import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { approvalAlert } from '../../../runner/topics/alerts/wording.ts'
import { answerQuestion, questionOf } from '../../../shared/index.ts'
import { hasScript, inTerminal } from '../../runner/cli/support.ts'
import { type Step, script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { collection, link } from './forms.ts'

let stack
let client
let shared
beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  client = await stack.client()
  shared = await newTopic(client, 'Asking')
})
afterAll(() => stack?.stop())

const lastReply = (topic) => JSON.parse(textsOf(topic, 'agent').at(-1))
const lastClosed = (topic) => topic.items.value.findLast(({ kind }) => kind === 'approval')

async function ask(step: Step, topic = shared.topic) {
  const { id } = topic.prompt(script([step]))
  const [approval] = await openApprovals(topic)
  const ended = () => topic.turnEnd(id)
  return { topic, approval, ended, reply: () => ended().then(() => lastReply(topic)) }
}

test('agents are told that they may ask', async () => {
  await runTurn(shared.topic, script([{ received: 'initialize' }]))
  expect(lastReply(shared.topic).clientCapabilities.elicitation).toEqual({ form: {}, url: {} })
})

test('the runner checks an answer, and the first that fits wins', async () => {
  const { topic, approval, reply } = await ask({ elicit: collection })
  const other = await openTopic(await stack.client({ name: 'Phone' }), shared.info)
  expect(other.head.value.card).toMatchObject({
    status: 'waitingForHuman',
    approvals: [{ title: 'Which collection?', isQuestion: true }],
  })
  expect(approvalAlert(approval)).toEqual({
    kind: 'approval',
    text: 'Which collection?',
    isQuestion: true,
  })
  expect(() => answerQuestion(topic, approval, {})).toThrow('"Kind" needs an answer.')
  async function unchecked(values?) {
    await topic.until(() => topic.waitingAnswers.value.length === 0)
    return topic.answer(approval.id, 'accept', values).settled
  }
  await expect(unchecked({ kind: 'heap', size: 0 })).rejects.toThrow(
    '"Kind" must be one of "set", "bag". "Size" must be at least 1.',
  )
  await expect(unchecked()).rejects.toThrow('no such option')

  await other.until(() => other.waitingAnswers.value.length === 0)
  await answerQuestion(other, approval, { kind: 'bag', weak: false }).settled
  await expect(unchecked({ kind: 'set' })).rejects.toThrow('already been answered')
  expect(await reply()).toEqual({ action: 'accept', content: { kind: 'bag', weak: false } })
  expect(textsOf(topic, 'approval').at(-1)).toBe('Which collection?: Bag; No (Phone)')
  expect(lastClosed(topic).approval.content.at(-1).body.text).toBe('→ Kind: Bag\n→ Weak: No')
})

test('a device of 0.1.0 gets the question as text, is told what to do, and can decline', async () => {
  const { topic, approval, reply } = await ask({ elicit: collection })
  expect(approval).toMatchObject({
    source: 'agent',
    title: 'Which collection?',
    input: { text: expect.stringContaining('answer on another device, or decline') },
    content: [{ body: { text: expect.stringContaining('2. Bag: Counts repeats') } }],
    options: [{ id: 'decline', kind: 'reject_once' }],
  })
  topic.reply('no', approval)
  expect(await reply()).toEqual({ action: 'decline' })
  expect(lastClosed(topic).approval.input).toBeUndefined()
})

test('`answer` shows the form, and fills it in with text that stays text', async () => {
  const { reply } = await ask({ elicit: collection })
  expect((await stack.cli('topic', 'show', 'Asking')).stderr).toContain('See the question')
  const shown = await stack.cli('answer', 'Asking', 'allow')
  expect(shown.code).not.toBe(0)
  expect(shown.stderr).toMatch(/Kind \(kind, required\)\n +1\. Set.*--field NAME=VALUE/s)
  const fields = ['Kind=2', 'traits=a, b', 'traits=c', 'note=-x=$(touch y)']
  const args = fields.flatMap((each) => ['--field', each])
  expect(await stack.cli('answer', 'Asking', ...args)).toMatchObject({ code: 0 })
  expect((await reply()).content).toEqual({
    kind: 'bag',
    traits: ['a, b', 'c'],
    size: 10,
    note: '-x=$(touch y)',
  })
})

test.runIf(hasScript)('on a terminal, `send --wait` asks each field until it fits', async () => {
  const args = ['send', 'Asking', script([{ elicit: collection }]), '--wait']
  const sending = stack.spawn(args, {}, inTerminal)
  for (const [shown, typed] of [
    ['Counts repeats', '3'],
    ['must be one of', 'bag'],
    ['one or more', '1,2'],
    ['default: 10', ''],
    ['yes or no', 'n'],
    ['Note (note', ''],
  ]) {
    await sending.printed(shown)
    sending.child.stdin.write(`${typed}\r`)
  }
  const { code, stdout } = await sending.result()
  expect(stdout).toContain('{"kind":"bag","traits":["a, b","c"],"size":10,"weak":false}')
  expect(code).toBe(0)
})

test('a link is given whole, with its real host', async () => {
  const path = `/${'a'.repeat(900)}?b=c`
  const { topic, approval, reply } = await ask({ elicit: link(`https://phаro.test${path}`) })
  const url = `https://xn--phro-63d.test${path}`
  expect(questionOf(approval)).toMatchObject({ url })
  expect(approval.content).toEqual([{ type: 'text', body: { text: url } }])
  answerQuestion(topic, approval, {})
  expect(await reply()).toEqual({ action: 'accept' })
})

test.each([
  ['its link is not to a web page', link('javascript:alert(1)')],
  ['it is larger than 32 kB', { ...collection, message: 'é'.repeat(17_000) }],
  [
    'its field "a" is of an unknown type',
    { message: 'Hm', requestedSchema: { required: ['a'], properties: { a: { type: '_map' } } } },
  ],
])('a question is declined with a warning if %s', async (cause, elicit) => {
  await runTurn(shared.topic, script([{ elicit }]))
  expect(lastReply(shared.topic)).toEqual({ action: 'decline' })
  expect(textsOf(shared.topic, 'system').at(-1)).toContain(cause)
})

test.each([
  ['form', collection],
  ['link', link('https://login.test/')],
])('a %s closes when the agent stops waiting for it', async (takeBack, elicit) => {
  const { topic, reply } = await ask({ elicit, takeBack })
  writeFileSync(join(shared.dir, takeBack), '')
  expect(await reply()).toEqual({ action: 'cancel' })
  expect(topic.head.value.approvals).toEqual([])
})

test('a cancel closes it', async () => {
  const { topic, reply } = await ask({ elicit: collection })
  topic.cancel()
  expect(await reply()).toEqual({ action: 'cancel' })
  expect(lastClosed(topic).verdict).toEqual({ reason: 'cancelled' })
})

test('a timeout declines, even where it allows approvals', async () => {
  const settings = { aiPermissionWaitTimeoutSeconds: 0, aiPermissionTimeoutOption: 'allow_once' }
  const { topic } = await newTopic(client, 'Unattended', { settings })
  await runTurn(topic, script([{ elicit: link('https://login.test/') }]))
  expect(lastReply(topic)).toEqual({ action: 'decline' })
  expect(textsOf(topic, 'approval')).toEqual(['Log in: Timed out: Decline'])
})

test("the agent's death closes it", async () => {
  await runTurn(shared.topic, script([{ pid: 'pid' }]))
  const { topic, ended } = await ask({ elicit: collection })
  process.kill(Number(readFileSync(join(shared.dir, 'pid'), 'utf8')), 'SIGKILL')
  await ended()
  expect(lastClosed(topic).verdict).toEqual({ reason: 'agentExited' })
})

test('a restart closes it', async () => {
  const { topic, ended } = await ask({ elicit: collection })
  await stack.runner.restart()
  await ended()
  expect(lastClosed(topic).verdict).toEqual({ reason: 'restart' })
  expect(topic.head.value.approvals).toEqual([])
})
