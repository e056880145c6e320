import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { openRunnerTopic } from '../../../shared/client/runner-topic.ts'
import { changeSettings, listSettings } from '../../../shared/features/settings/client.ts'
import { scratchStack } from '../../runner/cli/support.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'
import { classText } from '../sync/support.ts'

const offering = (name, commands) => ({
  ...scripted,
  name,
  env: { SCRIPTED_COMMANDS: JSON.stringify(commands) },
})
const codingAgents = [
  offering('scripted', ['help']),
  offering('plain', ['st-buddy']),
  offering('plugin', ['smalltalk-dev:st-buddy']),
  offering('dollar', ['$st-buddy']),
]

let pharo
let stack
let client
let runner
let file

beforeAll(async () => {
  pharo = await startPharo()
  stack = await startStack({ pharo, codingAgents })
  client = await stack.client()
  runner = client.runners.value[0].id
  file = join(stack.root, 'ab-settings.json')
})
beforeEach(() => writeFileSync(file, JSON.stringify({ codingAgents })))
afterAll(async () => {
  await stack?.stop()
  await pharo?.stop()
})

test('two devices create the runner topic at once; it stays hidden, and outlives a restart', async () => {
  const other = await stack.client()
  await Promise.all([
    changeSettings(client, { runner }, { maxAttachmentSize: 1000 }),
    changeSettings(other, { runner }, { maxLiveAgents: '3' }),
  ])
  await client.until(() => client.runners.value[0].maxAttachmentSize === 1000)
  await stack.runner.restart()
  await client.until(() => client.isRunnerOnline(runner))
  await changeSettings(client, { runner }, { maxAttachmentSize: null })
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ codingAgents, maxLiveAgents: 3 })
  expect(client.topics.value).toEqual([])
  expect(client.hiddenTopics.value).toMatchObject([{ kind: 'desk' }])
  const runnerTopic = openRunnerTopic(client, runner)
  await expect(runnerTopic.prompt('hello').settled).rejects.toThrow('not set up')
})

test('a device can neither set nor read what names a program', async () => {
  const { info } = await newTopic(client)
  const before = readFileSync(file, 'utf8')
  const forbidden = { codingAgents: [], goalChecks: { a: ['a'] }, goalAchievedCommand: ['a'] }
  for (const [key, value] of Object.entries(forbidden)) {
    const settings = { agentIdleSeconds: 1, [key]: value }
    await expect(changeSettings(client, { runner }, settings)).rejects.toThrow('names programs')
    await expect(changeSettings(client, { runner, topic: info.id }, settings)).rejects.toThrow(
      'names programs',
    )
    await expect(newTopic(client, 'Bad', { settings })).rejects.toThrow('names programs')
  }
  await expect(
    changeSettings(client, { runner, topic: info.id }, { maxLiveAgents: 1 }),
  ).rejects.toThrow('all topics')
  expect(readFileSync(file, 'utf8')).toBe(before)
  const views = await listSettings(client, { runner, topic: info.id })
  expect(views.filter(({ source }) => source === 'topic')).toEqual([])
  expect(JSON.stringify(views)).not.toContain('SCRIPTED_COMMANDS')
})

test("an edit of the file reaches the runner's card", async () => {
  writeFileSync(file, JSON.stringify({ codingAgents, goalChecks: { lint: ['make', 'lint'] } }))
  await client.until(() => client.runners.value[0].goalChecks?.[0])
  expect(client.runners.value[0].goalChecks).toEqual(['lint'])
})

test("an agent's request times out by the global values, or the topic's own", async () => {
  await changeSettings(client, { runner }, { aiPermissionWaitTimeoutSeconds: 0 })
  const settings = { aiPermissionTimeoutOption: 'allow_always' }
  const { topic } = await newTopic(client, 'Own', { settings })
  const change = (changes) => changeSettings(client, { runner, topic: topic.id }, changes)
  const answer = async () => {
    await runTurn(topic, script([{ ask: 'Edit' }]))
    return textsOf(topic, 'agent').at(-1).trim()
  }
  expect(await answer()).toBe('Edit: always')
  await change({ aiPermissionTimeoutOption: null })
  expect(await answer()).toBe('Edit: deny')
  await change({ aiPermissionWaitTimeoutSeconds: 0.05 })
  const patient = { aiPermissionWaitTimeoutSeconds: 999, aiPermissionTimeoutOption: 'allow_once' }
  await changeSettings(client, { runner }, patient)
  expect(await answer()).toBe('Edit: allow')
})

test("an offer to export times out by the global values, or the topic's own", async () => {
  const hasty = { exportApprovalWaitTimeoutSeconds: 0, watcherMessageThrottleSeconds: 0 }
  await changeSettings(client, { runner }, hasty)
  await expect.poll(() => pharo.isWatched).toBe(true)
  pharo.load('Shop', classText('Cart', { a: '^ 0' }, 'Object', 'Shop'))
  const { topic, dir } = await newTopic(client, 'Shop', { packages: ['Shop'] })
  await topic.control('sync', { direction: 'export' })
  await runTurn(topic, 'hello')
  const source = () => readFileSync(join(dir, 'src/Shop/Cart.class.st'), 'utf8')
  pharo.compile('Cart', 'a\n\t^ 1', { protocol: 'accessing' })
  await topic.until(() => textsOf(topic, 'system').join().includes('Not exported'))
  expect(source()).not.toContain('^ 1')
  await changeSettings(client, { runner }, { exportApprovalWaitTimeoutSeconds: 999 })
  const own = { exportApprovalWaitTimeoutSeconds: 0.05, exportApprovalTimeoutOption: 'allow_once' }
  await changeSettings(client, { runner, topic: topic.id }, own)
  pharo.compile('Cart', 'a\n\t^ 2', { protocol: 'accessing' })
  await expect.poll(source).toContain('^ 2')
})

test.each([
  ['plain', undefined, 'hi', '/st-buddy hi'],
  ['plugin', undefined, 'hi', '/smalltalk-dev:st-buddy hi'],
  ['dollar', undefined, '/usr/bin is full', '$st-buddy /usr/bin is full'],
  ['scripted', undefined, 'hi', 'hi'],
  ['scripted', '/mine', 'hi', '/mine hi'],
  ['plain', '', 'hi', 'hi'],
  ['plain', undefined, '/help me', '/help me'],
  ['dollar', undefined, '$st-buddy hi', '$st-buddy hi'],
])('agent %s with skill %j gets %j as %j', async (agent, initialPromptSkill, typed, sent) => {
  const { topic } = await newTopic(client, 'Skill', { agent, settings: { initialPromptSkill } })
  await runTurn(topic, typed)
  await runTurn(topic, 'again')
  expect(textsOf(topic, 'agent')).toEqual([`echo: ${sent}`, 'echo: again'])
  expect(textsOf(topic, 'human')).toEqual([typed, 'again'])
})

test("the command changes a topic, and another machine's runner", async () => {
  await newTopic(client, 'Mine')
  const own = await stack.cli('settings', 'set', 'agentIdleSeconds', '5', '--topic', 'Mine')
  expect(own.stdout).toBe('agentIdleSeconds is 5 (topic).\n')
  const laptop = await scratchStack()
  await laptop.cli('join', await stack.pairingLink())
  expect((await laptop.cli('settings', 'set', 'agentIdleSeconds', '6')).code).toBe(0)
  expect(JSON.parse(readFileSync(file, 'utf8')).agentIdleSeconds).toBe(6)
  const unset = await laptop.cli(
    'settings',
    'unset',
    'agentIdleSeconds',
    '--topic',
    'Mine',
    '--json',
  )
  expect(unset.json).toMatchObject([{ value: 6, source: 'global' }])
})

test("on the runner's machine the command needs nothing running, and sets any key", async () => {
  const alone = await scratchStack()
  const settings = (...args) => alone.cli('settings', ...args, '--root', alone.root)
  expect((await settings('set', 'goalChecks', '{"lint": ["make"]}')).code).toBe(0)
  expect((await settings('--json')).json).toContainEqual(
    expect.objectContaining({ key: 'goalChecks', value: { lint: ['make'] }, source: 'global' }),
  )
  expect(await settings('get', 'agentIdle')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean agentIdleSeconds?'),
  })
})

test.each([
  [true, /^echo: !goal /],
  [false, /^echo: \/st-buddy /],
])('with useCommandOnGoalSet %j, a first goal is sent as %s', async (useCommandOnGoalSet, sent) => {
  const settings = { useCommandOnGoalSet, goalSetCommand: '!goal' }
  const { topic } = await newTopic(client, 'Goal', { agent: 'plain', settings })
  await topic.turnEnd(topic.send({ type: 'prompt', text: 'Pass the tests', goal: {} }).id)
  expect(textsOf(topic, 'agent')[0]).toMatch(sent)
})
