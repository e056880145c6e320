import { existsSync } from 'node:fs'
import { mkdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { exportTopic } from '../../../shared/features/export/client.ts'
import { copyTopic } from '../../../shared/features/lifecycle/client.ts'
import { search } from '../../../shared/features/search/client.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { connect } from '../mcp/support.ts'
import { classText } from '../sync/support.ts'

let pharo
let stack: Stack
let client

beforeAll(async () => {
  pharo = await startPharo()
  stack = await startStack({ pharo, codingAgents: [scripted, { ...scripted, name: 'other' }] })
  client = await stack.client()
})
afterAll(async () => {
  await stack?.stop()
  await pharo?.stop()
})

async function agentOf(topic) {
  expect(await runTurn(topic, script([{ pid: 'pid' }]))).toMatchObject({ reason: 'done' })
  return readFile(join(topic.head.value.card.dir, 'pid'), 'utf8')
}

test('a turn allows a rename, which keeps the directory, and no other change', async () => {
  const { topic, dir } = await newTopic(client, 'Before')
  topic.prompt(script([{ ask: 'May I?' }]))
  await openApprovals(topic)
  await topic.control('rename', { title: ' After ' })
  await expect(topic.control('rename', { title: ' ' })).rejects.toThrow('title')
  await expect(topic.control('reset', {})).rejects.toThrow('during a turn')
  await expect(topic.control('setAgent', { agent: 'other' })).rejects.toThrow('during a turn')
  await expect(topic.control('setDirectory', { dir: 'x' })).rejects.toThrow('during a turn')
  expect(topic.head.value.card).toMatchObject({ title: 'After', dir, agent: 'scripted' })
  await topic.cancel().settled
})

test('another agent and a reset each start afresh, and keep the transcript', async () => {
  const { topic } = await newTopic(client)
  const first = await agentOf(topic)
  await expect(topic.control('setAgent', { agent: 'nobody' })).rejects.toThrow('nobody')
  expect(await agentOf(topic)).toBe(first)
  await topic.control('setAgent', { agent: 'other' })
  const second = await agentOf(topic)
  await topic.control('reset', {})
  expect(topic.head.value.card).toMatchObject({ agent: 'other', status: 'initial' })
  expect(new Set([first, second, await agentOf(topic)]).size).toBe(3)
  expect(textsOf(topic, 'human')).toHaveLength(4)
})

test('a reset leads on from an achieved goal', async () => {
  const { topic } = await newTopic(client)
  const text = 'Count to three'
  await topic.send({ type: 'prompt', text, goal: {} }).settled
  await runTurn(topic, script([{ write: `result-${topic.id}.md`, text: 'Done.' }]))
  expect(topic.head.value.card?.status).toBe('goalAchieved')
  await topic.control('reset', {})
  expect(topic.head.value.card?.goal).toBeUndefined()
  expect(await runTurn(topic, 'hello')).toMatchObject({ reason: 'done' })
})

test('a copy shares all but the past, and deleting the original leaves the files', async () => {
  const settings = { aiPermissionWaitTimeoutSeconds: 77 }
  const { topic, dir } = await newTopic(client, 'Original', { packages: ['A-*'], settings })
  await runTurn(topic, script([{ write: 'mine.txt', text: 'kept' }]))
  const info = await copyTopic(client, topic)
  expect(info).toMatchObject({
    title: '(Copy) Original',
    dir,
    packages: ['A-*'],
    status: 'initial',
  })
  const copy = await openTopic(client, info)
  await expect.poll(() => copy.head.value.settings).toEqual(settings)
  expect(copy.items.value).toEqual([])

  const index = join(stack.home, 'runner', 'search', `${topic.id}.v1.jsonl`)
  expect((await search(client, 'mine.txt')).hits).toHaveLength(1)
  expect((await stat(index)).mode & 0o077).toBe(0)
  await client.deleteTopic(topic.id)
  await expect.poll(() => existsSync(index)).toBe(false)
  expect(await readFile(join(dir, 'mine.txt'), 'utf8')).toBe('kept')
})

test('the agent, mentions, sync and MCP follow a move by a link to spaces and accents', async () => {
  const dir = join(stack.root, 'mon projet été')
  await mkdir(join(dir, 'src', 'Shop'), { recursive: true })
  await writeFile(
    join(dir, 'src/Shop/Cart.class.st'),
    classText('Cart', { a: '^ 41' }, 'Object', 'Shop'),
  )
  await writeFile(join(dir, 'src/Shop/package.st'), "Package { #name : 'Shop' }")
  await symlink(dir, join(stack.root, 'shortcut'))
  const { topic, info } = await newTopic(client, 'Moving', { packages: ['Shop'] })
  await runTurn(topic, 'hello')
  await expect(topic.control('setDirectory', { dir: stack.dir })).rejects.toThrow('--allow-dir')
  await topic.control('setDirectory', { dir: 'shortcut' })
  expect(topic.head.value.card?.dir).toBe(dir)

  await runTurn(
    topic,
    script([{ blocks: 'blocks.json' }, { mcpServers: 'mcp' }, { say: 'see @Cart ' }]),
  )
  expect(textsOf(topic, 'system').join()).toContain('@Cart is sent from the files')
  expect(await readFile(join(dir, 'blocks.json'), 'utf8')).toContain('^ 41')
  const report = await client.query(info.runner, 'syncStatus', { topic: topic.id })
  expect(report.dir).toBe(join(dir, 'src'))
  expect(report.differences).toContainEqual(expect.objectContaining({ side: 'files' }))

  const servers = JSON.parse(await readFile(join(dir, 'mcp'), 'utf8'))
  const server = servers.find(({ name }) => name === 'smalltalk-interop')
  const env = Object.fromEntries(server.env.map(({ name, value }) => [name, value]))
  const mcp = await connect({ ...server, env })
  await mcp.answer('import_package', { package_name: 'Shop' })
  await mcp.client.close()
  expect(pharo.files('Shop')['Cart.class.st']).toContain('^ 41')
})

test('a directory deleted or replaced under a live agent is where its next turn works', async () => {
  const { topic, dir } = await newTopic(client, 'Doomed')
  const first = await agentOf(topic)
  await rm(dir, { recursive: true })
  const second = await agentOf(topic)
  expect(textsOf(topic, 'system').join()).toContain(`${dir} is gone`)
  await rm(dir, { recursive: true })
  await mkdir(dir)
  expect(new Set([first, second, await agentOf(topic)]).size).toBe(3)
})

test('the picker lists allowed folders only', async () => {
  const list = (dir?: string) => client.query(client.runners.value[0].id, 'directories', { dir })
  const dir = join(stack.root, 'picker')
  for (const name of ['b10', 'b9', '.git']) await mkdir(join(dir, name), { recursive: true })
  await writeFile(join(dir, 'file'), '')
  await symlink(stack.home, join(dir, 'out'))
  await symlink(join(dir, 'b9'), join(dir, 'in'))
  expect((await list()).folders).toEqual([{ name: stack.root, path: stack.root }])
  expect((await list(stack.root)).parent).toBeUndefined()
  const { folders, parent } = await list('picker')
  expect([parent, ...folders.map(({ name }) => name)]).toEqual([stack.root, 'b9', 'b10', 'in'])
  for (const way of ['..', 'picker/out']) await expect(list(way)).rejects.toThrow('outside')
})

test('an export holds whole bodies', async () => {
  const { topic } = await newTopic(client)
  const text = `${'line\n'.repeat(5000)}the end`
  const content = [{ type: 'content', content: { type: 'text', text } }]
  await runTurn(topic, script([{ tool: { title: 'Read', status: 'completed', content } }]))
  const pieces = { json: '', markdown: '' }
  for (const format of ['json', 'markdown'] as const) {
    for await (const piece of exportTopic(topic, format)) pieces[format] += piece
  }
  const tool = JSON.parse(pieces.json).items.find(({ kind }) => kind === 'tool')
  expect(tool).toMatchObject({ text: 'Read', content: [{ type: 'text', text }] })
  expect(pieces.markdown).toContain(text)
})

test('a change prints the topic without what it has just dropped', async () => {
  const { topic } = await newTopic(client, 'Forgetful')
  await runTurn(topic, 'hello')
  await client.until(() => client.topics.value.find(({ id }) => id === topic.id).session)
  const { json } = await stack.cli('topic', 'reset', topic.id, '--json')
  expect(json[0].status).toBe('initial')
  expect(json[0]).not.toHaveProperty('session')
})

test('the command line changes, lists, exports and deletes', async () => {
  const { topic } = await newTopic(client, 'Shell')
  await runTurn(topic, 'hello')
  const run = async (verb, ...rest) =>
    (await stack.cli('topic', verb, topic.id, ...rest, '--json')).json[0]
  await Promise.all([
    run('rename', 'Écran 10'),
    run('agent', 'other'),
    run('dir', 'cli dir'),
    run('packages', 'A, B'),
  ])
  const [reset, , exported] = await Promise.all([
    run('reset'),
    run('copy', '--title', 'ecran 9'),
    run('export'),
  ])
  expect(reset).toMatchObject({
    title: 'Écran 10',
    agent: 'other',
    dir: join(stack.root, 'cli dir'),
    packages: ['A', 'B'],
    status: 'initial',
  })
  expect(exported.items).toContainEqual(expect.objectContaining({ kind: 'human', text: 'hello' }))
  await writeFile(join(stack.dir, 'taken.md'), 'mine')
  const [listed, refused] = await Promise.all([
    stack.cli('topic', 'list', '--sort=title', '--filter=ECRAN', '--status=initial', '--json'),
    stack.cli('topic', 'export', topic.id, '-o', 'taken.md'),
  ])
  expect(listed.json.map(({ title }) => title)).toEqual(['ecran 9', 'Écran 10'])
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('already exists') })
  expect(await run('delete')).toEqual({ id: topic.id, deleted: true })
})

test('search outlasts a restart, and names a runner that is offline', async () => {
  const { topic } = await newTopic(client, 'Crème brûlée')
  await runTurn(topic, 'a CREME caramel')
  await stack.runner.stop()
  await client.until(() => !client.runners.value[0].online)
  const offline = await stack.cli('search', 'creme', '--json')
  expect(offline.json).toMatchObject([{ topic: topic.id, kind: 'title' }])
  expect(offline.stderr).toContain('that runner is offline')
  await stack.runner.start()
  await client.until(() => client.runners.value[0].online)
  expect(await search(client, 'crème', 1)).toMatchObject({
    hits: [{ kind: 'agent', snippet: { match: 'CREME', after: ' caramel' } }],
    more: true,
    unsearched: [],
  })
})
