import { existsSync } from 'node:fs'
import { readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { type Pharo, startPharo } from '../../support/pharo/index.ts'
import { prepareRealAgent } from '../../support/real-agents/index.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../../support/topics.ts'
import { connect, counterPackage, replaceIn } from './support.ts'

type Given = {
  name: string
  command: string
  args: string[]
  env: { name: string; value: string }[]
}

let gemini: Awaited<ReturnType<typeof prepareRealAgent>>
let pharo: Pharo
let stack: Stack
let client: RelayClient

beforeAll(async () => {
  gemini = await prepareRealAgent('gemini')
  pharo = await startPharo({ packages: { Demo: counterPackage('Demo', 'Counter') } })
  stack = await startStack({ pharo, env: gemini.env, codingAgents: [scripted] })
  client = await stack.client()
})

afterAll(async () => {
  await stack?.stop()
  await Promise.all([pharo?.stop(), gemini?.stop()])
})

/** A new topic, with the servers that its agent was given. */
async function startTopic() {
  const { topic, dir } = await newTopic(client)
  await runTurn(topic, script([{ mcpServers: 'servers.json' }]))
  const servers: Given[] = JSON.parse(await readFile(join(dir, 'servers.json'), 'utf8'))
  return { topic, dir, servers }
}

const envOf = ({ env }: Given) => Object.fromEntries(env.map(({ name, value }) => [name, value]))

async function connectTo(server: Given) {
  const mcp = await connect({ ...server, env: envOf(server) })
  onTestFinished(() => mcp.client.close())
  return mcp
}

async function withRootFile(name: string, value: unknown) {
  const path = join(stack.root, name)
  const before = await readFile(path).catch(() => undefined)
  onTestFinished(() => (before ? writeFile(path, before) : rm(path, { force: true })))
  await writeFile(path, JSON.stringify(value))
}

test("an agent's edit is validated, imported and tested, within its own directory", async () => {
  const { dir, servers } = await startTopic()
  expect(existsSync(join(dir, 'AGENTS.md'))).toBe(true)
  expect(servers.map(({ name }) => name)).toEqual([
    'pharo',
    'smalltalk-interop',
    'smalltalk-validator',
  ])
  const [interop, validator] = await Promise.all(servers.slice(1).map(connectTo))
  const demo = { package_name: 'Demo', path: join(dir, 'src') }
  const file_path = 'src/Demo/Counter.class.st'

  await interop.answer('export_package', demo)
  await replaceIn(dir, file_path, '^ 1', '^ 10')
  expect(await validator.answer('validate_tonel_smalltalk_from_file', { file_path })).toMatch(
    'true',
  )
  await interop.answer('import_package', demo)
  expect(pharo.source('Counter>>one')).toBe('one\n\t^ 10')
  expect(await interop.answer('run_package_test', demo)).toMatch('2 ran, 2 passed')
  expect(await interop.refusal('export_package', { ...demo, path: stack.root })).toMatch('bounds')
})

test('the socket is private, and serves nobody without a secret', async () => {
  const env = envOf((await startTopic()).servers[0])
  expect((await stat(env.PHARO_RELAY_MCP_ADDRESS)).mode & 0o777).toBe(0o600)
  const bridge = stack.spawn(['mcp-bridge'], { ...env, PHARO_RELAY_MCP_SECRET: '0'.repeat(64) })
  bridge.child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n')
  expect(await bridge.result()).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('does not serve these tools'),
  })
})

test("the user's servers replace defaults, and the defaults can be turned off", async () => {
  const mine = { command: 'mine', env: { PORT: 1 } }
  await withRootFile('mcp.json', { mcpServers: { 'smalltalk-interop': mine } })
  const given = { name: 'smalltalk-interop', command: 'mine', env: [{ name: 'PORT', value: '1' }] }
  expect((await startTopic()).servers).toMatchObject([
    { name: 'pharo' },
    { name: 'smalltalk-validator' },
    given,
  ])

  await withRootFile('ab-settings.json', { codingAgents: [scripted], useDefaultMcpServers: false })
  expect((await startTopic()).servers).toMatchObject([given])
})

test('a broken mcp.json fails the turn, and names the line', async () => {
  await withRootFile('mcp.json', { mcpServers: { a: {} } })
  const { topic } = await newTopic(client)
  expect(await runTurn(topic, 'Hello')).toMatchObject({
    reason: 'failed',
    detail: expect.stringContaining('mcp.json, line 1'),
  })
})

test('Gemini CLI evaluates in the image, once it is allowed to', async () => {
  const { topic } = await newTopic(client, 'Real', { agent: 'gemini' })
  // The answer, 7, is also JSON that is no object, which Gemini CLI would take for an error.
  const tool = { name: 'mcp_pharo_pharo_eval', input: { code: '3 + 4' } }
  gemini.model.reply({ tool }, { text: 'Seven.' })
  const turn = runTurn(topic, 'Add them in Pharo')
  await openApprovals(topic)
  expect((await stack.cli('answer', 'Real', 'allow')).code).toBe(0)
  expect(await turn).toMatchObject({ reason: 'done' })

  expect(gemini.model.requests[0]).toContain('validate_smalltalk_method_body')
  const { parts } = JSON.parse(gemini.model.requests[1]).contents.at(-1)
  expect(parts[0].functionResponse).toMatchObject({
    name: tool.name,
    response: { output: expect.stringMatching(/^7$/m) },
  })
  expect(textsOf(topic, 'agent')).toEqual(['Seven.'])
})

test("a topic's tools refuse another image, and end with the runner", async () => {
  const mcp = await connectTo((await startTopic()).servers[0])
  await mcp.answer('get_packages')
  await pharo.restart({ path: join(pharo.dir, 'Other.image') })
  expect(await mcp.refusal('pharo_eval', { code: '3 + 4' })).toMatch('belongs to the image')
  expect(await mcp.refusal('pharo_export_package', { packageName: 'Demo' })).toMatch('belongs to')

  await stack.runner.restart()
  await expect(mcp.call('get_packages')).rejects.toThrow(/closed|not connected/i)
  expect(await (await connectTo((await startTopic()).servers[0])).answer('get_packages')).toMatch(
    'Demo',
  )
})
