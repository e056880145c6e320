import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { startRun } from '../../../shared/features/orchestration/client.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { commit, git, repository, write } from '../review/support.ts'

const OFFER = { models: { currentModelId: 'a', availableModels: [{ modelId: 'b', name: 'B' }] } }
const choosy = { ...scripted, name: 'choosy', env: { SCRIPTED_OFFER: JSON.stringify(OFFER) } }
const SOON = { timeout: 30_000 }

let stack
let client

beforeAll(async () => {
  const env = { PHARO_RELAY_PASSPHRASE: 'correct horse battery' }
  stack = await startStack({ env, codingAgents: [scripted, choosy] })
  client = await stack.client()
})
afterAll(() => stack.stop())

const review = ({ id, runner }) => client.query(runner, 'review', { topic: id })
const paths = async (topic) => (await review(topic)).files.map(({ path }) => path)

test.each(['kill', 'stop'])(
  'after a %s during its checkout, a topic gets a worktree',
  async (end) => {
    const dir = repository(join(stack.root, end), { a: '1', '.gitattributes': 'a filter=slow' })
    const [began, gate] = [join(stack.dir, `began-${end}`), join(stack.dir, `gate-${end}`)]
    const wait = `touch ${began}; while [ -d ${dir} ] && [ ! -e ${gate} ]; do sleep 0.05; done; cat`
    git(dir, 'config', 'filter.slow.smudge', wait)
    const creating = client.createTopic({ title: end, agent: 'scripted', dir, worktree: true })
    await vi.waitUntil(() => existsSync(began), SOON)
    await client.until(() => client.topics.value.some(({ title }) => title === end))
    await stack.runner[end]()
    write(stack.dir, { [`gate-${end}`]: '' })
    await stack.runner.start()
    const topic = await openTopic(client, await creating)
    await runTurn(topic, script([{ write: 'mark', text: '' }]))
    expect(existsSync(join(dir, 'mark'))).toBe(false)
    expect(topic.head.value.card.worktree).toMatchObject({ repository: dir })
    expect(await paths(topic)).toEqual(['mark'])
  },
)

test('review says so when it cannot know what has changed', async () => {
  const { topic, dir } = await newTopic(client, 'Forgetful')
  await runTurn(topic, script([{ write: 'early', text: '1' }]))
  rmSync(join(stack.home, 'runner', 'review', topic.id), { recursive: true })
  await runTurn(topic, 'Nothing')
  await expect(review(topic)).rejects.toThrow('cannot tell what those changed')
  write(dir, { later: '1' })
  const { stdout, stderr } = await stack.cli('review', topic.id)
  expect(stdout).toContain('later')
  expect(stderr).toContain('cannot tell what those changed')
  rmSync(dir, { recursive: true })
  await expect(review(topic)).rejects.toThrow('is not there')
})

test('a folder with too many files has a review once it is a repository', async () => {
  const dir = write(join(stack.root, 'large'), { a: '1', '.gitignore': 'many' })
  const grown = await newTopic(client, 'Grown', { dir })
  write(dir, Object.fromEntries(Array.from({ length: 10_001 }, (_, n) => [`many/${n}`, ''])))
  const born = await newTopic(client, 'Born large', { dir })
  write(dir, { a: '2' })
  for (const { topic } of [grown, born]) await expect(review(topic)).rejects.toThrow('`git init`')
  git(dir, 'init')
  write(commit(dir), { b: '1' })
  expect([await paths(grown.topic), await paths(born.topic)]).toEqual([['a', 'b'], ['b']])
})

test.each([
  ['export', (topic, file) => ['topic', 'export', topic.id, '--output', file]],
  ['backup', (_, file) => ['backup', file]],
])('Ctrl-C during %s leaves no file, and the retry works', async (name, argsOf) => {
  const { topic } = await newTopic(client, name)
  await runTurn(topic, script([{ repeat: 8, steps: [{ bigTool: 400_000 }] }]))
  const folder = write(join(stack.dir, name), { other: '' })
  const args = argsOf(topic, join(folder, 'out'))
  const first = stack.spawn(args)
  await vi.waitUntil(() => readdirSync(folder).length > 1, { ...SOON, interval: 1 })
  const code = await first.kill('SIGINT')
  // A quick machine may finish before the signal arrives.
  if (code === 0) rmSync(join(folder, 'out'))
  expect(readdirSync(folder)).toEqual(['other'])
  expect((await stack.cli(...args)).code).toBe(0)
  expect(readdirSync(folder)).toEqual(['other', 'out'])
})

test('a task waits for a free agent without using its time, also to set its model', async () => {
  await stack.cli('settings', 'set', 'maxLiveAgents', '1')
  await stack.runner.restart()
  const { topic, dir } = await newTopic(client, 'Holder')
  const held = runTurn(topic, script([{ write: 'began', text: '' }, { waitFor: 'go' }]))
  await vi.waitUntil(() => existsSync(join(dir, 'began')), SOON)
  const task = { title: 'Task', agent: 'choosy', model: 'b', prompt: script([{ session: true }]) }
  const run = await startRun(client, { steps: [task], timeoutSeconds: 5 })
  const info = await client.until(() => client.topics.value.find(({ partOf }) => partOf))
  const waiting = await openTopic(client, info)
  await waiting.until(() => textsOf(waiting, 'system').join().includes('This turn starts when'))
  await new Promise((resolve) => setTimeout(resolve, 5200))
  write(dir, { go: '' })
  await held
  expect(await run.result()).toContain('"set_model":"b"')
})

test('fifteen topics at work print no warning', async () => {
  await stack.cli('settings', 'set', 'maxLiveAgents', '2')
  const para = Array.from({ length: 15 }, (_, n) => ({ title: `Task ${n}` }))
  await (await startRun(client, { agent: 'scripted', steps: [{ para }] })).result()
  const { stderr } = await stack.cli('search', 'Task')
  await stack.runner.stop()
  expect(stderr + (await stack.runner.process.result()).stderr).not.toContain('Warning')
}, 90_000)
