import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { hasScript, inTerminal, newTopic } from './support.ts'

let stack: Stack
beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
})
afterAll(() => stack?.stop())

const show = async (id) => (await stack.cli('topic', 'show', id, '--json')).json[0]
const log = async (id, ...flags) => (await stack.cli('log', id, '--json', ...flags)).json

test('a topic is made, listed, and found by its title or the start of its id', async () => {
  const dir = join(stack.root, 'counter')
  await mkdir(dir)
  const topic = await newTopic(stack, 'Counter', '--dir', './root/counter', '--packages', 'A, B,')
  expect(topic).toMatchObject({
    title: 'Counter',
    status: 'initial',
    approvals: [],
    dir,
    packages: ['A', 'B'],
  })
  expect((await stack.cli('--json', 'topic', 'list')).json).toContainEqual(topic)
  expect(await show('counter')).toEqual(topic)
  expect(await show(topic.id.slice(0, 6))).toEqual(topic)
})

test('topic list parses neither the features nor the large libraries', async () => {
  await newTopic(stack, 'Listed')
  const { code, stderr } = await stack.spawn(['topic', 'list'], { NODE_DEBUG: 'module' }).result()
  const loaded = new Set(stderr.match(/\b(everyday|features|libraries)\.js/g))
  expect({ code, loaded }).toEqual({ code: 0, loaded: new Set(['everyday.js']) })
})

test.each([
  [['topic', 'show', 'nothing'], 'topic list'],
  [['topic', 'new', '--title', 'T', '--agent', 'nobody'], 'nobody'],
  [['topic', 'new', '--title', 'T', '--agent', 'scripted', '--dir', '.'], '--allow-dir'],
])('%j fails with the remedy', async (args, remedy) => {
  const { code, stdout, stderr } = await stack.cli(...args, '--json')
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' })
  expect(stderr).toContain(remedy)
})

test('send --wait puts the reply alone on standard output, and log has each item once', async () => {
  const { id } = await newTopic(stack, 'Reply')
  const text = script([
    { think: 'Hmm' },
    { tool: { title: 'Read', status: 'completed' } },
    { stream: ['a', 'b\r', '\nc'], everyMs: 30 },
  ])
  const sending = stack.spawn(['send', id, '-', '--wait'])
  sending.child.stdin.end(`${text}\n`)
  expect(await sending.result()).toMatchObject({
    code: 0,
    stdout: 'ab\nc\n',
    stderr: 'Hmm\n✓ Read\n',
  })
  const items = await log(id)
  expect(items).toMatchObject([
    { id: expect.any(String), kind: 'human', text },
    { kind: 'thought', text: 'Hmm' },
    { kind: 'tool', text: 'Read' },
    { kind: 'agent', text: 'ab\r\nc' },
  ])
  expect(await log(id, '--tail', '2')).toEqual(items.slice(-2))
})

test('log reads back past the last page', async () => {
  const { id } = await newTopic(stack, 'Long')
  const prompts = ['a', 'b', 'c'].map((letter) => letter.repeat(70_000))
  const client = await stack.client()
  const topic = client.openTopic(client.topics.value.find((info) => info.id === id))
  for (const prompt of prompts) await topic.turnEnd(topic.prompt(prompt).id)
  const texts = prompts.flatMap((prompt) => [prompt, `echo: ${prompt}`])
  expect((await log(id)).map(({ text }) => text)).toEqual(texts)
  expect((await log(id, '--tail', '3')).map(({ text }) => text)).toEqual(texts.slice(-3))
})

test('a failed turn exits 1 and is logged with its reason', async () => {
  const { id } = await newTopic(stack, 'Fails')
  const sent = await stack.cli('send', id, script([{ error: 'Out of credit' }]), '--wait', '--json')
  expect(sent.code).toBe(1)
  expect(sent.stderr).toContain('Out of credit')
  expect(sent.json.at(-1)).toMatchObject({ kind: 'system', reason: 'failed' })
  expect(await log(id)).toEqual(sent.json)
})

test('approvals are followed and answered, the named one or else the oldest', async () => {
  const { id } = await newTopic(stack, 'Asks')
  const following = stack.spawn(['log', id, '--follow', '--json'])
  await stack.cli('send', id, script([{ ask: ['First', 'Second'] }]))
  await following.printed('Second: waiting')
  const { status, approvals } = await show(id)
  expect(status).toBe('waitingForHuman')
  expect(approvals).toEqual(['First', 'Second'].map((title) => ({ id: expect.any(String), title })))
  expect((await stack.cli('answer', id, 'allow', '--approval', 'zz')).code).toBe(1)
  await stack.cli('answer', id, 'deny', '--approval', approvals[1].id)
  await stack.cli('answer', id, 'always')
  await following.printed('First: always')
  const items = await log(id)
  expect(items.map(({ text }) => text).join('')).toContain('Second: deny')
  const final = () => following.json.filter(({ open }) => !open).sort((a, b) => a.id - b.id)
  await expect.poll(final).toEqual(items)
  expect((await stack.cli('answer', id, 'allow')).stderr).toContain('no open approval')
})

test('cancel ends the turn that was just sent', async () => {
  const { id } = await newTopic(stack, 'Cancelled')
  await stack.cli('send', id, script([{ waitFor: 'never' }]))
  expect((await stack.cli('cancel', id)).code).toBe(0)
  await expect
    .poll(() => log(id, '--tail', '1'))
    .toMatchObject([{ kind: 'system', reason: 'cancelled' }])
  expect((await stack.cli('cancel', id)).code).toBe(1)
})

test('escapes in titles, prompts and replies are shown, not obeyed', async () => {
  const text = 'x\u001b[2J\u009b1m\u202ey'
  const { id } = await newTopic(stack, text)
  const printed = [await stack.cli('send', id, text, '--wait')]
  printed.push(
    ...(await Promise.all([
      stack.cli('log', id),
      stack.cli('topic', 'list'),
      stack.cli('topic', 'show', id),
    ])),
  )
  for (const { stdout } of printed) expect(stdout).toContain('x␛[2J\\u009b1m\\u202ey')
  const asJson = await stack.cli('log', id, '--json')
  expect(asJson.stdout).not.toMatch(/[\u009b\u202e]/)
  expect(asJson.json[0].text).toBe(text)
})

describe.runIf(hasScript)('on a terminal, send --wait', () => {
  test('asks an approval, and takes neither keys typed before it nor a doubtful word', async () => {
    const { id, dir } = await newTopic(stack, 'Terminal')
    const text = script([{ say: 'Ready' }, { waitFor: 'go' }, { ask: 'Delete it' }])
    const sending = stack.spawn(['send', id, text, '--wait'], {}, inTerminal)
    await sending.printed('Ready')
    sending.child.stdin.write('always\n')
    await sending.printed('always')
    await writeFile(join(dir, 'go'), '')
    await sending.printed('yes or no')
    sending.child.stdin.write('yes but\r3\r')
    const { code, stdout } = await sending.result()
    expect(stdout).toContain('Delete it: deny')
    expect(code).toBe(0)
  })

  test('stops asking when another device answers', async () => {
    const { id } = await newTopic(stack, 'Elsewhere')
    const sending = stack.spawn(['send', id, script([{ ask: 'Write' }]), '--wait'], {}, inTerminal)
    await sending.printed('yes or no')
    await stack.cli('answer', id, 'allow')
    expect(await sending.result()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Write: allow'),
    })
  })
})

test('with the runner offline, topics are read and a prompt waits for its return', async () => {
  const { id } = await newTopic(stack, 'Offline')
  await stack.runner.kill()
  await expect.poll(() => show(id)).toMatchObject({ title: 'Offline', runnerOnline: false })
  expect(await stack.cli('send', id, 'later')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('offline'),
  })
  await stack.runner.start()
  await expect.poll(() => log(id)).toMatchObject([{ text: 'later' }, { text: 'echo: later' }])
})

test('send --wait outlasts a restart of the relay', async () => {
  const { id, dir } = await newTopic(stack, 'Restart')
  const sending = stack.spawn([
    'send',
    id,
    script([{ say: 'one ' }, { waitFor: 'go' }, { say: 'two' }]),
    '--wait',
  ])
  await sending.printed('one ')
  await stack.relay.restart()
  await writeFile(join(dir, 'go'), '')
  expect(await sending.result()).toMatchObject({ code: 0, stdout: 'one two\n' })
})
