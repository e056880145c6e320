import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { RelayCopy } from '../../../runner/features/backup/relay-copy.ts'
import { controlNow } from '../../../shared/client/control-now.ts'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'
import { App, PHONE } from '../../web/app.ts'

const WAIT = { timeout: 30_000 }
let stack, client, browser, log: string

function configure(env = {}) {
  const codingAgents = [{ ...scripted, env: { SCRIPTED_LOG: log, ...env } }]
  writeFileSync(join(stack.root, 'ab-settings.json'), JSON.stringify({ codingAgents }))
}

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ runner: false }), launchShell()])
  log = join(stack.dir, 'methods.log')
  configure()
  await stack.runner.start()
  client = await stack.client()
})
beforeEach(() => configure())
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

const clearLog = () => writeFileSync(log, '')

/** The methods that each process has been sent since the log was cleared, by pid. */
function processes() {
  const methods = new Map<number, string[]>()
  for (const [, pid, method] of readFileSync(log, 'utf8').matchAll(/(\d+) (.+)\n/g)) {
    methods.set(Number(pid), [...(methods.get(Number(pid)) ?? []), method])
  }
  return methods
}
const methods = () => [...processes().values()]
const type = (topic) => client.typing(topic.runner, { topic: topic.id })

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** A topic with a conversation, whose agent has been killed. */
async function stoppedTopic() {
  const { topic } = await newTopic(client)
  await runTurn(topic, script([{ exit: 1 }]))
  clearLog()
  return topic
}

test('typing restores the session unseen, and the prompt goes to that process', async () => {
  const topic = await stoppedTopic()
  const mcpFile = join(stack.root, 'mcp.json')
  writeFileSync(mcpFile, JSON.stringify({ mcpServers: {}, unknown: 'is warned about' }))
  onTestFinished(() => rmSync(mcpFile))
  const journal = join(stack.home, 'runner', 'journal', `${topic.id}.jsonl`)
  const steps = () => readFileSync(journal, 'utf8').match(/"batch"|"local"/g)
  const stored = async () => [await new RelayCopy(client.membership).state(topic.id), steps()]
  const before = await stored()
  type(topic)
  await expect.poll(methods, WAIT).toEqual([['initialize', 'session/resume']])
  expect(await stored()).toEqual(before)
  expect(await runTurn(topic, 'Hello')).toMatchObject({ reason: 'done' })
  expect(methods()).toEqual([['initialize', 'session/resume', 'session/prompt']])
  expect(textsOf(topic, 'system').filter((text) => text.includes('mcp.json'))).toHaveLength(1)
})

test('no session is made before the prompt, even where the old one is lost', async () => {
  const topic = await stoppedTopic()
  const lost = { error: { code: -32002, message: 'No such session' } }
  configure({ SCRIPTED_REPLIES: JSON.stringify({ 'session/resume': lost, 'session/load': lost }) })
  type(topic)
  const tried = ['initialize', 'session/resume', 'session/load']
  await expect.poll(methods, WAIT).toEqual([tried])
  await runTurn(topic, 'Hello')
  expect(methods()).toEqual([[...tried, 'session/new', 'session/prompt']])
  expect(textsOf(topic, 'system').at(-1)).toContain('starts a new conversation')
})

test.each([
  [
    'has died',
    (pid) => process.kill(pid, 'SIGKILL') && expect.poll(() => isAlive(pid)).toBe(false),
  ],
  ['has outdated settings', () => configure({ CHANGED: 'yes' })],
])('an early agent that %s is replaced without a word', async (_, spoil) => {
  const { topic } = await newTopic(client)
  clearLog()
  type(topic)
  await expect.poll(methods, WAIT).toEqual([['initialize']])
  const [pid] = processes().keys()
  await spoil(pid)
  expect(await runTurn(topic, 'Hello')).toMatchObject({ reason: 'done' })
  expect(methods()).toEqual([['initialize'], ['initialize', 'session/new', 'session/prompt']])
  expect(isAlive(pid)).toBe(false)
  expect(textsOf(topic, 'system')).toEqual([])
})

test('a handover stops an early agent, and typing starts none until the session is back', async () => {
  const [other, topic] = [await stoppedTopic(), await stoppedTopic()]
  type(topic)
  await expect.poll(methods, WAIT).toEqual([['initialize', 'session/resume']])
  const [pid] = processes().keys()
  await controlNow(client, topic, 'handOver', {})
  expect(isAlive(pid)).toBe(false)
  clearLog()
  const second = await stack.client()
  for (const { runner, id } of [topic, other]) second.typing(runner, { topic: id })
  await expect.poll(methods, WAIT).toEqual([['initialize', 'session/resume']])
  await runTurn(other, 'Hello')
  expect(methods()).toEqual([['initialize', 'session/resume', 'session/prompt']])
  expect(topic.head.value.card.handedOver).toBe(true)
})

describe('a new topic in a folder, for an agent that stores no session without a prompt', () => {
  const OPEN = ['initialize', 'session/new']
  let dir: string, serversFile: string

  beforeEach(() => {
    dir = mkdtempSync(join(stack.root, 'draft-'))
    serversFile = `${dir}.json`
    // An entry takes this from the preset whose program it runs.
    const program = join(stack.dir, 'codex-acp')
    writeFileSync(program, `#!/bin/sh\nexec "${scripted.command.join('" "')}"\n`, { mode: 0o755 })
    const env = { SCRIPTED_LOG: log, SCRIPTED_SERVERS: serversFile }
    const codingAgents = [{ ...scripted, command: [program], env }]
    writeFileSync(join(stack.root, 'ab-settings.json'), JSON.stringify({ codingAgents }))
    clearLog()
  })

  /** Returns a client of the early session's server `pharo`. */
  async function typeDraft() {
    client.typing(client.runners.value[0].id, { agent: 'scripted', dir })
    await expect.poll(methods, WAIT).toEqual([OPEN])
    await expect.poll(() => existsSync(serversFile), WAIT).toBe(true)
    const [server] = JSON.parse(readFileSync(serversFile, 'utf8'))
    const env = Object.fromEntries(server.env.map(({ name, value }) => [name, value]))
    const tools = new Client({ name: 'test', version: '0' })
    await tools.connect(new StdioClientTransport({ ...server, env, stderr: 'ignore' }))
    onTestFinished(() => tools.close())
    return tools
  }

  test('has its session early, with tools that then work in the topic', async () => {
    const tools = await typeDraft()
    const names = (await tools.listTools()).tools.map(({ name }) => name)
    expect(names).toEqual(
      expect.arrayContaining(['pharo_eval', 'pharo_refactor', 'pharo_check_run']),
    )
    expect(readdirSync(dir)).toEqual([])
    const { topic } = await newTopic(client, 'Typed', { dir })
    expect(await runTurn(topic, 'Hello')).toMatchObject({ reason: 'done' })
    expect(methods()).toEqual([[...OPEN, 'session/prompt']])

    writeFileSync(
      join(dir, 'plan.yaml'),
      'name: Tidy\nagent: scripted\nsteps: [{ title: Sweep, prompt: Go }]',
    )
    const checked = await tools.callTool({
      name: 'pharo_check_run',
      arguments: { path: 'plan.yaml' },
    })
    expect(checked).toMatchObject({
      isError: false,
      content: [{ text: expect.stringContaining('Sweep') }],
    })
    await client.deleteTopic(topic.id)
    await expect.poll(() => tools.transport, WAIT).toBeUndefined()
  })

  test('never gets a session that was made for other settings', async () => {
    await typeDraft()
    const [pid] = processes().keys()
    const settings = { useDefaultMcpServers: false }
    const { topic } = await newTopic(client, 'Without tools', { dir, settings })
    await runTurn(topic, 'Hello')
    expect(methods()).toEqual([OPEN, [...OPEN, 'session/prompt']])
    expect(readFileSync(serversFile, 'utf8')).toBe('[]')
    expect(isAlive(pid)).toBe(false)
  })

  test('leaves no process and no route when another folder is chosen', async () => {
    const tools = await typeDraft()
    const [pid] = processes().keys()
    client.typing(client.runners.value[0].id, { agent: 'scripted', dir: join(dir, 'unmade') })
    await expect.poll(() => tools.transport, WAIT).toBeUndefined()
    expect(isAlive(pid)).toBe(false)
    expect(readdirSync(dir)).toEqual([])
  })
})

test('the New topic screen and the composer start the agent that gets their prompt', async () => {
  const app = await App.paired(browser, stack, 'Phone', PHONE)
  const { page } = app
  mkdirSync(join(stack.root, 'shop'))
  const folders = readdirSync(stack.root)
  clearLog()
  await page.goto(`${stack.url}/new`)
  await page.getByLabel('Directory', { exact: true }).fill('shop')
  await page.getByLabel('First prompt').fill(script([{ exit: 1 }]))
  await expect.poll(methods, WAIT).toEqual([['initialize']])
  expect(readdirSync(stack.root)).toEqual(folders)
  await page.getByRole('button', { name: 'Create topic' }).click()
  await page.getByRole('log').getByText('exited with code 1').waitFor()
  expect(methods()).toEqual([['initialize', 'session/new', 'session/prompt']])

  clearLog()
  await page.getByLabel('Message', { exact: true }).pressSequentially('Hello')
  await expect.poll(methods, WAIT).toEqual([['initialize', 'session/resume']])
})
