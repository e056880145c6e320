import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { isRunning } from '../../runner/agents/bench.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'
import { CONFIG_OPTIONS, greeting, OLDER_WAYS, variant } from './variants.ts'

const lost = { error: { code: -32002, message: 'No such session' } }
const codingAgents = [
  scripted,
  variant('loads', { replies: greeting({ loadSession: true }) }),
  variant('falls-back', { replies: { 'session/resume': lost } }),
  variant('forgets', { replies: { 'session/resume': lost, 'session/load': lost } }),
  variant('options', { offer: { ...OLDER_WAYS, ...CONFIG_OPTIONS }, commands: ['review'] }),
  { ...variant('older', { offer: OLDER_WAYS }), mode: 'ask' },
]

let stack
let client

beforeAll(async () => {
  stack = await startStack({ codingAgents })
  client = await stack.client()
})
afterAll(() => stack.stop())

const configure = (settings) =>
  writeFile(join(stack.root, 'ab-settings.json'), JSON.stringify({ codingAgents, ...settings }))
const pidIn = async (dir) => Number(await readFile(join(dir, 'pid'), 'utf8'))

async function sessionOf(topic) {
  await runTurn(topic, script([{ pid: 'pid' }, { session: true }]))
  return JSON.parse(textsOf(topic, 'agent').at(-1))
}

test('after a crash a session is resumed, else loaded, else begun anew, with its choices', async () => {
  const agents = ['options', 'older', 'loads', 'falls-back', 'forgets']
  const made = await Promise.all(agents.map((agent) => newTopic(client, agent, { agent })))
  const topics = made.map(({ topic }) => topic)
  const [options, older] = topics
  await options.control('pick', { picker: 'effort', choice: 'high' })
  for (const topic of [options, older]) {
    await topic.control('pick', { picker: 'model', choice: 'the LARGE' })
    await topic.control('pick', { picker: 'mode', choice: 'plan' })
  }
  const before = await Promise.all(topics.map(sessionOf))
  await stack.runner.restart()
  const after = await Promise.all(topics.map(sessionOf))

  expect(after.map(({ opened }) => opened)).toEqual(['resume', 'resume', 'load', 'load', 'new'])
  expect(after.map(({ id }, at) => id === before[at].id)).toEqual([true, true, true, true, false])
  expect(after[0].picks).toEqual({ llm: 'large', style: 'plan', think: 'high' })
  expect(after[1].picks).toEqual({ set_model: 'large', set_mode: 'plan' })
  expect(JSON.stringify(topics.map(({ items }) => items.value))).not.toContain('replayed')
  expect(topics.flatMap((topic) => textsOf(topic, 'system'))).toEqual([
    expect.stringMatching(/^forgets starts a new conversation.*No such session/),
  ])
})

test('a mode that the agent left by itself is not forced back on it', async () => {
  const { topic } = await newTopic(client, 'Plan', { agent: 'older' })
  await topic.control('pick', { picker: 'mode', choice: 'plan' })
  const update = { sessionUpdate: 'current_mode_update', currentModeId: 'ask' }
  await runTurn(topic, script([{ update }, { exit: 1 }]))
  expect(topic.head.value.offer.mode.current).toBe('ask')
  expect(await sessionOf(topic)).toMatchObject({ opened: 'resume' })
  expect(topic.head.value.offer.mode.current).toBe('ask')
})

test('a reset drops the session, its choices and what was offered', async () => {
  const { topic, info } = await newTopic(client, 'Reset', { agent: 'options' })
  await topic.control('pick', { picker: 'model', choice: 'large' })
  await runTurn(topic, 'first')
  expect((await stack.cli('topic', 'reset', info.id)).code).toBe(0)
  await expect.poll(() => topic.head.value.offer).toEqual({})
  const { opened, picks } = await sessionOf(topic)
  expect({ opened, picks }).toEqual({ opened: 'new', picks: {} })
})

test('the command line lists, picks and shows usage', async () => {
  const { topic, info } = await newTopic(client, 'Picked', { agent: 'options' })
  const listed = await stack.cli('topic', 'model', info.id)
  expect(listed.stdout).toMatch(/● +small +The small\s+large +The large/)
  expect(topic.head.value.offer.commands).toEqual([{ name: 'review', description: 'Runs review' }])
  const picked = await stack.cli('topic', 'model', info.id, 'large', '--json')
  expect(JSON.parse(picked.stdout)).toEqual({ id: 'large', name: 'The large', current: true })
  const refused = await stack.cli('topic', 'mode', info.id, 'yolo')
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('one of ask, plan') })

  // The third total is lower: the agent has begun to count again.
  for (const amount of [0.5, 1.5, 0.25]) {
    const cost = { amount, currency: 'USD' }
    const update = { sessionUpdate: 'usage_update', used: 50_000, size: 200_000, cost }
    const usage = { inputTokens: 400, cachedReadTokens: 100, outputTokens: 5, totalTokens: 505 }
    await runTurn(topic, script([{ update }, { usage }]))
  }
  expect((await stack.cli('topic', 'show', info.id)).stdout).toMatch(
    /Model +large[\s\S]*Context +50K of 200K \(25%\)\s+Tokens +1.5K in, 15 out\s+Cost +1.75 USD/,
  )
})

test('an idle agent is stopped, though never in a turn, and then resumes', async () => {
  await configure({ agentIdleSeconds: 0.1 })
  const { topic, dir } = await newTopic(client)
  await runTurn(topic, 'first')
  const slow = script([{ pid: 'pid' }, { stream: ['a', 'b', 'c'], everyMs: 100 }])
  expect((await runTurn(topic, slow)).reason).toBe('done')
  await expect.poll(async () => isRunning(await pidIn(dir))).toBe(false)
  expect((await sessionOf(topic)).opened).toBe('resume')
  expect(textsOf(topic, 'system')).toEqual([])
})

test('past the cap a turn waits and says so, then takes the place of an idle agent', async () => {
  await configure({ maxLiveAgents: 1 })
  const [one, two, three] = await Promise.all([1, 2, 3].map(() => newTopic(client)))
  one.topic.prompt(script([{ pid: 'pid' }, { say: 'busy' }, { waitFor: 'go' }]))
  await one.topic.until(() => textsOf(one.topic, 'agent').length > 0)
  await expect(three.topic.control('connect', {})).rejects.toThrow('maxLiveAgents')
  const [waits, givesUp] = [two, three].map(({ topic }) => topic.prompt('hello'))
  for (const { topic } of [two, three]) await topic.until(() => textsOf(topic, 'system').length > 0)
  expect(textsOf(two.topic, 'system')[0]).toContain('This turn starts when one of them is done')
  three.topic.cancel()
  expect((await three.topic.turnEnd(givesUp.id)).reason).toBe('cancelled')

  await writeFile(join(one.dir, 'go'), '')
  expect((await two.topic.turnEnd(waits.id)).reason).toBe('done')
  expect(isRunning(await pidIn(one.dir))).toBe(false)
  expect((await sessionOf(one.topic)).opened).toBe('resume')
})
