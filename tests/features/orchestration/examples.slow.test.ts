import { copyFile, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { listRuns, startRun } from '../../../shared/features/orchestration/client.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../../support/topics.ts'
import { connect } from '../mcp/support.ts'

let stack: Stack
let client: RelayClient

beforeAll(async () => {
  const standIns = ['claude', 'gemini'].map((name) => ({ ...scripted, name }))
  stack = await startStack({
    codingAgents: [scripted, ...standIns],
    settings: { aiPermissionWaitTimeoutSeconds: 0, aiPermissionTimeoutOption: 'allow_once' },
  })
  client = await stack.client()
})
afterAll(() => stack?.stop())

/** Starts an example as the web app does. The agent echoes, so a result holds all that led to it. */
async function startExample(file: string) {
  await copyFile(join('docs/examples', file), join(stack.root, file))
  const [runner] = client.runners.value
  expect(await client.query(runner.id, 'runFiles', {})).toContain(file)
  return startRun(client, await client.query(runner.id, 'readRunFile', { file }))
}

const headingsOf = (result: string) => [...result.matchAll(/=== (.*) ===/g)].map(([, it]) => it)
const PREVIOUS = 'Previous Topic Result'

test('research, then synthesis', async () => {
  const result = await (await startExample('research.yaml')).result()
  expect(result).toMatch(/^echo: From the findings below/)
  expect(headingsOf(result)).toEqual([
    PREVIOUS,
    'Collections',
    'Weak references',
    'Existing caches',
  ])
})

test('an arena with a judge', async () => {
  const run = await startExample('arena.yaml')
  const result = await run.result()
  expect(headingsOf(result)).toEqual([PREVIOUS, "Claude's trie", "Gemini's trie"])
  expect(result.match(/echo: Write a Trie/g)).toHaveLength(2)
})

test('plan, build test-first, test, review', async () => {
  const run = await startExample('feature.yaml')
  const build = await client.until(() =>
    client.topics.value.find(({ title, goal }) => title === 'Build' && goal),
  )
  const topic = client.openTopic(build)
  const reply = await topic.until(() => {
    const all = JSON.stringify(topic.items.value.filter(({ kind }) => kind === 'agent'))
    return all.includes('in your working directory') && all
  })
  expect(reply).toContain('echo: Plan a package Todo')
  const [, resultFile] = /summary to (\S+) in your/.exec(reply) ?? []
  topic.prompt(script([{ write: resultFile, text: 'Built TodoList.' }]))
  expect(await run.result()).toMatch(/^echo: Lint.*echo: Run all tests.*Built TodoList\.\s*$/s)
})

test("an agent's run starts only on a person's word, and is the one that they saw", async () => {
  const { topic, dir } = await newTopic(client)
  await runTurn(topic, script([{ mcpServers: 'servers.json' }]))
  const [server] = JSON.parse(await readFile(join(dir, 'servers.json'), 'utf8'))
  const env = Object.fromEntries(server.env.map(Object.values))
  const mcp = await connect({ ...server, env })
  onTestFinished(() => mcp.client.close())
  const path = 'mine.yaml'
  const write = (agent: string, prompt: string) =>
    writeFile(join(dir, path), `steps:\n- title: A\n  agent: ${agent}\n  prompt: ${prompt}`)
  const mine = () => listRuns(client).filter(({ title }) => title === 'mine')

  await write('nobody', 'Hello')
  expect(await mcp.refusal('pharo_start_run', { path })).toMatch(/^mine.yaml, line 3: .*nobody/)
  expect(await mcp.refusal('pharo_check_run', { path: '../a.yaml' })).toContain('out of bounds')
  await write('scripted', 'Hello')
  expect(await mcp.answer('pharo_check_run', { path })).toContain('A (scripted)')

  const declined = mcp.refusal('pharo_start_run', { path })
  const [first] = await openApprovals(topic)
  expect(first.options.map(({ kind }) => kind)).toEqual(['allow_once', 'reject_once'])
  expect(JSON.stringify(first.content)).toMatch(/without asking.*prompt: Hello/)
  expect((await stack.cli('answer', topic.id, 'deny')).code).toBe(0)
  expect(await declined).toContain('declined')

  expect(await mcp.answer('pharo_start_run', { path, waitSeconds: 0 })).toContain('not answered')
  await openApprovals(topic)
  await write('scripted', 'Something else')
  expect(mine()).toEqual([])
  await stack.cli('answer', topic.id, 'always')
  expect(await mcp.answer('pharo_follow_run')).toMatch(/: done\n.*Result:\necho: Hello$/s)
  await vi.waitFor(() => expect(mine()).toHaveLength(1))
  expect(await mcp.answer('pharo_follow_run', { run: mine()[0].id })).toContain('echo: Hello')

  expect(await mcp.answer('pharo_start_run', { path, waitSeconds: 0 })).toContain('not answered')
  await openApprovals(topic)
  topic.prompt(script([{ say: 'Waiting' }, { waitFor: 'never' }]))
  await topic.until(() => textsOf(topic, 'agent').includes('Waiting'))
  await stack.cli('cancel', topic.id)
  expect(await mcp.refusal('pharo_follow_run')).toContain('withdrawn')
})
