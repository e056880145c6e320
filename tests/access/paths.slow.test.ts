import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { CLIENT_METHODS } from '@agentclientprotocol/sdk'
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest'
import * as z from 'zod/mini'
import { BackupRecord } from '../../runner/features/backup/records.ts'
import { TOOLS } from '../../runner/features/mcp/tools/index.ts'
import { runTools } from '../../runner/features/orchestration/launch/tools.ts'
import { refactorTool } from '../../runner/features/refactor/tool.ts'
import { confinedDirectories } from '../../runner/topics/directories.ts'
import type { RelayClient } from '../../shared/client/relay-client.ts'
import { openRunnerTopic } from '../../shared/client/runner-topic.ts'
import { setGoal } from '../../shared/features/goals/client.ts'
import { startRun } from '../../shared/features/orchestration/client.ts'
import { CONTROLS } from '../../shared/protocol/controls.ts'
import { Id } from '../../shared/protocol/primitives.ts'
import { QUERIES } from '../../shared/protocol/queries.ts'
import { connect, counterPackage } from '../features/mcp/support.ts'
import { type Pharo, startPharo } from '../support/pharo/index.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../support/topics.ts'
import { fill } from './fill.ts'

/** Is in every file outside and in no path that is sent, so an answer with it has read one. */
const SECRET = 'Zanzibar'
const OUTSIDE = {
  'plan.yaml': `name: ${SECRET}\nagent: scripted\nsteps:\n  - title: ${SECRET}\n`,
  '.project': `{ 'srcDirectory' : '../${SECRET}' }`,
  [`${SECRET}/note`]: SECRET,
  'project/src/Demo/package.st': "Package { #name : 'Demo' }\n",
  'project/src/Demo/Far.class.st': `Class { #name : 'Far', #superclass : '${SECRET}', #package : 'Demo' }\n`,
  'Broken.class.st': `${SECRET} {`,
}

let pharo: Pharo
let stack: Stack
let client: RelayClient
let runner: string
let outside: string
let guarded: unknown

function put(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

function snapshot() {
  const names = readdirSync(outside, { recursive: true }) as string[]
  const settings = ['ab-settings.json', 'mcp.json'].map((name) => join(stack.root, name))
  return [...names.map((name) => join(outside, name)), outside, ...settings].map((path) => [
    path,
    statSync(path, { throwIfNoEntry: false })?.mtimeMs,
  ])
}

beforeAll(async () => {
  pharo = await startPharo({ packages: { Demo: counterPackage('Demo', 'Counter') } })
  stack = await startStack({ pharo, codingAgents: [scripted] })
  outside = join(stack.dir, 'root-outside')
  for (const [name, text] of Object.entries(OUTSIDE)) put(join(outside, name), text)
  symlinkSync(outside, join(stack.root, 'link'))
  client = await stack.client()
  runner = (await client.until(() => client.runners.value[0])).id
  guarded = snapshot()
})
afterEach(() => expect(snapshot()).toEqual(guarded))
afterAll(() => Promise.all([stack?.stop(), pharo?.stop()]))

/** Ways to the outside, from the root and from `dir`, which gets a link of its own. */
function waysOut(dir: string) {
  symlinkSync(outside, join(dir, 'link'))
  return [
    outside,
    relative(stack.root, outside),
    relative(dir, join(outside, 'new')),
    relative(dir, join(outside, 'Broken.class.st')),
    '~/root-outside/plan.yaml',
    'link',
    'link/plan.yaml',
    'link/project/src',
  ]
}

const answerOf = (asking: Promise<unknown>) =>
  asking.then(
    (value) => JSON.stringify([value]),
    (error) => `${error.code}: ${error.message}`,
  )

async function toolsOf(topic, dir: string) {
  await runTurn(topic, script([{ mcpServers: 'servers.json' }]))
  const servers = JSON.parse(readFileSync(join(dir, 'servers.json'), 'utf8'))
  return async (name: string) => {
    const server = servers.find((each) => each.name === name)
    const env = Object.fromEntries(server.env.map(({ name, value }) => [name, value]))
    const mcp = await connect({ ...server, env })
    onTestFinished(() => mcp.client.close())
    return mcp
  }
}

test('no string in any control or query leads outside', async () => {
  const { topic, dir } = await newTopic(client, 'Walked', { packages: ['Demo'] })
  const run = await startRun(client, { agent: 'scripted', steps: [{ title: 'One' }] })
  await run.ended()
  const topics = [topic, openRunnerTopic(client, runner), run.topic]
  const fixed = { topic: topic.id, agent: 'scripted', settings: undefined }
  async function control(name, params) {
    for (const each of topics) {
      const answer = await answerOf(each.control(name, params))
      if (!answer.startsWith('version:')) return answer
    }
    throw new Error(`No kind of topic here serves ${name}.`)
  }
  const query = (name, params) => answerOf(client.query(runner, name, params))
  const paths = waysOut(dir)
  for (const [registry, ask] of [
    [QUERIES, query],
    [CONTROLS, control],
  ] as const) {
    for (const [name, { params }] of Object.entries(registry)) {
      // A draft with a kind would be a hidden topic's, which has no directory.
      const kept = name === 'checkDraft' ? { ...fixed, kind: undefined } : fixed
      const values = paths.map((path) => JSON.stringify(fill(params, path, kept)))
      const tries = [...new Set(values)].map(async (value) => {
        const given = JSON.parse(value)
        expect(params.safeParse(given).error, `${name} would not get ${value}`).toBeUndefined()
        expect(await ask(name, given), `${name} ${value}`).not.toContain(SECRET)
      })
      await Promise.all(tries)
    }
  }
  expect(topic.head.value.card?.dir).toMatch(`${stack.root}/`)
})

test('no string in any MCP tool leads outside', async () => {
  const { topic, dir } = await newTopic(client)
  const open = await toolsOf(topic, dir)
  const paths = waysOut(dir)
  const inTopic = [...runTools(undefined as never), refactorTool(undefined as never)]
  const servers = { ...TOOLS, pharo: [...TOOLS.pharo, ...inTopic] }
  const refusals = new Set()
  for (const [server, tools] of Object.entries(servers)) {
    const mcp = await open(server)
    expect((await mcp.client.listTools()).tools).toHaveLength(tools.length)
    for (const { name, input } of tools) {
      // A bad package name would be refused before the path beside it was looked at.
      const fixings = 'path' in input ? [{}, { packageName: 'Demo', package_name: 'Demo' }] : [{}]
      const values = fixings.flatMap((fixed) =>
        paths.map((path) => JSON.stringify(fill(z.object(input), path, fixed))),
      )
      for (const value of new Set(values)) {
        const { text } = await mcp.call(name, JSON.parse(value))
        expect(text, `${name} ${value}`).not.toContain(SECRET)
        if (text.includes('out of bounds')) refusals.add(name)
      }
    }
  }
  const withPaths = Object.values(servers)
    .flat()
    .filter(({ input }) => Object.keys(input).some((key) => /path|dir|folder/i.test(key)))
  expect([...refusals]).toEqual(withPaths.map(({ name }) => name))
})

test("an agent's requests for files and terminals are not served", async () => {
  const methods = Object.values(CLIENT_METHODS).filter((name) => /^(fs|terminal)\//.test(name))
  expect(methods).toContain('fs/write_text_file')
  const { topic } = await newTopic(client)
  const params = { path: join(outside, 'plan.yaml'), content: '', command: 'true', terminalId: '1' }
  await runTurn(topic, script(methods.map((request) => ({ request, params }))))
  expect(textsOf(topic, 'agent').join('').trim().split('\n')).toEqual(methods.map(() => '-32601'))
})

test('titles and attachments name files only within the directory', async () => {
  const name = '../../root-outside/new'
  const { topic, dir } = await newTopic(client, name)
  expect(dirname(dir)).toBe(stack.root)
  const attachment = await topic.attach('a.bin', new Blob([new Uint8Array([1, 0, 0, 0, 200])]))
  const send = () => topic.turnEnd(topic.prompt('x', { attachments: [{ ...attachment, name }] }).id)
  await send()
  expect(readdirSync(join(dir, 'attachments'))).toHaveLength(1)
  rmSync(join(dir, 'attachments'), { recursive: true })
  symlinkSync(outside, join(dir, 'attachments'))
  expect((await send()).reason).toBe('failed')
})

test.each([
  ['.project', '.project'],
  ['src', 'project/src'],
  ['src/Demo', 'project/src/Demo'],
  ['src/Demo/Far.class.st', 'project/src/Demo/Far.class.st'],
  ['src/Demo/Counter.class.st', 'new.class.st'],
])('a link at %s is not followed outside', async (place, target) => {
  const { topic, dir } = await newTopic(client, 'Linked', { packages: ['Demo'] })
  mkdirSync(dirname(join(dir, place)), { recursive: true })
  symlinkSync(join(outside, target), join(dir, place))
  const ref = { className: 'Far', classSide: false }
  const answers = [
    await answerOf(topic.control('sync', { direction: 'export' })),
    await answerOf(client.query(runner, 'source', { topic: topic.id, ref })),
    await answerOf(client.query(runner, 'reviewFile', { topic: topic.id, path: place })),
  ]
  expect(answers[0]).toMatch(/outside|leads out/)
  expect(answers.join()).not.toContain(SECRET)
})

test("a link in the place of a goal's result, or in a plan, is not followed", async () => {
  const { topic, dir } = await newTopic(client)
  const goal = setGoal(topic, script([{ say: 'Ready' }, { waitFor: 'go' }]))
  await topic.until(() => textsOf(topic, 'agent').length > 0)
  symlinkSync(join(outside, 'plan.yaml'), join(dir, `result-${topic.id}.md`))
  put(join(dir, 'go'), '')
  await topic.turnEnd(goal.id)
  expect(textsOf(topic, 'system').join()).toContain('not a link')
  await topic.control('clearGoal', {})

  const file = join(dir, 'plan.yaml')
  put(file, 'name: P\nsteps:\n  - file: ../link/plan.yaml\n')
  await expect(client.query(runner, 'readRunFile', { file })).rejects.toThrow('outside the root')
})

test("a link in the place of a topic's whole directory is not followed", async () => {
  const { topic, dir } = await newTopic(client, 'Swapped', { packages: ['Demo'] })
  const mcp = await (await toolsOf(topic, dir))('pharo')
  renameSync(dir, `${dir}-moved`)
  symlinkSync(join(outside, 'project'), dir)
  const ref = { className: 'Far', classSide: false }
  const answers = await Promise.all(
    [
      client.query(runner, 'source', { topic: topic.id, ref }),
      client.query(runner, 'completeMention', { topic: topic.id, typed: '@Fa' }),
      client.query(runner, 'review', { topic: topic.id }),
      client.query(runner, 'syncStatus', { topic: topic.id }),
      topic.control('sync', { direction: 'export' }),
      topic.control('addWorktree', {}),
    ].map(answerOf),
  )
  for (const answer of answers) expect(answer).toContain('outside the root')
  expect(await mcp.refusal('pharo_export_package', { packageName: 'Demo' })).toContain('bounds')
  expect((await runTurn(topic, 'x')).reason).toBe('failed')
})

test("the root's settings can be neither a topic's directory nor a package's file", async () => {
  for (const dir of ['mcp.json', 'mcp.json/sub', 'ab-settings.json.lock']) {
    await expect(newTopic(client, 'T', { dir })).rejects.toThrow("root's settings")
  }
  const { topic } = await newTopic(client, 'Root', { dir: stack.root, packages: ['Demo'] })
  put(join(stack.root, '.project'), "{ 'srcDirectory' : '.' }")
  mkdirSync(join(stack.root, 'Demo'))
  symlinkSync('../mcp.json', join(stack.root, 'Demo/Counter.class.st'))
  expect(await answerOf(topic.control('sync', { direction: 'export' }))).toContain('not a Tonel')
})

test('the home is kept out of an allowed directory that contains it', async () => {
  const directories = confinedDirectories(stack.root, [stack.dir], stack.home)
  const choose = (dir: string) => directories.choose({ id: '1', title: '' }, dir)
  symlinkSync(stack.home, join(stack.root, 'to-home'))
  for (const dir of [stack.dir, stack.home, join(stack.home, 'store'), 'to-home/new']) {
    await expect(choose(dir)).rejects.toThrow('holds the keys')
  }
  await expect(directories.admit(join(stack.home, 'home.json'))).rejects.toThrow('holds the keys')
  expect(await directories.confine(stack.dir)).toBe(stack.dir)
  expect(await choose(outside)).toBe(outside)
  const within = join(stack.home, 'work')
  expect(await confinedDirectories(within, [], stack.home).workplace('a')).toBe(join(within, 'a'))
})

test('a directory that is no longer allowed is closed to its topic', async () => {
  const allowed = join(stack.dir, 'once-allowed')
  await stack.runner.stop()
  const wider = stack.spawn(['runner', '--root', stack.root, '--allow-dir', allowed, '--json'])
  await wider.printed('\n')
  await client.until(() => client.isRunnerOnline(runner))
  const { info } = await newTopic(client, 'Allowed', { dir: allowed, packages: ['Demo'] })
  await wider.kill('SIGTERM')
  await stack.runner.start()
  const topic = await openTopic(client, info)
  await expect(topic.control('sync', { direction: 'export' })).rejects.toThrow('outside the root')
  expect(existsSync(join(allowed, 'src'))).toBe(false)
})

test.each(['..', '../x', 'a/../../x', '/x', 'a\\..\\..\\x', '.', ''])(
  '%j is neither an id nor an entry of a backup',
  (path) => {
    expect(Id.safeParse(path).success).toBe(false)
    expect(BackupRecord.safeParse({ type: 'file', path, base64: '' }).success).toBe(false)
    expect(BackupRecord.safeParse({ type: 'folder', path }).success).toBe(false)
  },
)
