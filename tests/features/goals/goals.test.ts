import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import {
  clearGoal,
  goalEnd,
  onGoalEnd,
  pauseGoal,
  resumeGoal,
  setGoal,
} from '../../../shared/features/goals/client.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'
import { classText } from '../sync/support.ts'

const node = (code) => [process.execPath, '-e', code]
const settings = {
  goalHavingTopicStallThresholdSeconds: 0.1,
  goalMaxContinuations: 2,
  goalChecks: {
    second: node(
      `if (!fs.existsSync('once')) { fs.writeFileSync('once', ''); console.log('2 tests are red'); process.exit(3) }`,
    ),
    endless: node(`fs.writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1e6)`),
    missing: ['./no-such-program'],
  },
  goalAchievedCommand: node(
    `fs.writeFileSync('hook', process.env.GOAL_TOPIC_TITLE + '|' + JSON.parse(fs.readFileSync(0)).result)`,
  ),
}

let pharo
let stack
let client

beforeAll(async () => {
  pharo = await startPharo()
  stack = await startStack({ pharo, codingAgents: [scripted], settings })
  client = await stack.client()
})

afterAll(async () => {
  await stack?.stop()
  await pharo?.stop()
})

async function open(title = 'Topic', own = {}) {
  const { topic, dir } = await newTopic(client, title, { settings: own })
  const file = `result-${topic.id}.md`
  return {
    ...{ topic, dir, file, claim: { write: file, text: 'All **done**\r\n' } },
    pursue: (steps, check) => goalEnd(topic, setGoal(topic, script(steps), check)),
    read: (name) => readFileSync(join(dir, name), 'utf8'),
    turns: () => textsOf(topic, 'human').length,
    notices: () => textsOf(topic, 'system').join('\n'),
  }
}

const ACHIEVED = { outcome: 'achieved', result: 'All **done**' }
const gaveUp = (reason) => ({ outcome: 'gaveUp', reason })

describe.concurrent('a goal', () => {
  test('is achieved by its result file, runs the hooks, and bars prompts', async ({ expect }) => {
    const { topic, dir, file, claim, pursue, read } = await open('$(a) "b"', {
      useCommandOnGoalSet: true,
    })
    const heard = []
    onGoalEnd(topic, (end) => heard.push(end))
    expect(await pursue([{ blocks: 'blocks' }, claim])).toEqual(ACHIEVED)
    expect(heard).toEqual([ACHIEVED])
    expect(JSON.parse(read('blocks'))[0].text).toMatch(/^\/goal script:.*\n\n.*summary to result-/)
    expect(topic.head.value.card.status).toBe('goalAchieved')
    expect(existsSync(join(dir, file))).toBe(false)
    await expect.poll(() => read('hook')).toBe('$(a) "b"|All **done**')
    await expect(topic.prompt('more').settled).rejects.toThrow('Reset the topic')
    await expect(clearGoal(topic)).rejects.toThrow('Reset the topic')
    await topic.control('reset', {})
    expect(await pursue([claim])).toEqual(ACHIEVED)
  })

  test('ignores an old result, stops at the cap, and can be resumed', async () => {
    const { topic, dir, file, pursue, turns, notices } = await open()
    writeFileSync(join(dir, file), 'Old')
    expect(await pursue([{ say: 'Hm' }])).toEqual(gaveUp('limit'))
    expect(turns()).toBe(3)
    expect(notices()).toContain('goalMaxContinuations')
    await resumeGoal(topic)
    expect(await goalEnd(topic, topic.head.value.card.goal)).toEqual(gaveUp('limit'))
    expect(turns()).toBe(5)
  })

  test('is given up when the agent fails twice, and taken up by a prompt', async () => {
    const { topic, claim, pursue, turns } = await open()
    expect(await pursue([{ error: 'Overloaded' }])).toEqual(gaveUp('failing'))
    expect(turns()).toBe(2)
    await runTurn(topic, script([claim]))
    expect(await goalEnd(topic, topic.head.value.card.goal)).toEqual(ACHIEVED)
  })

  test('goes back to the agent with the failures of its check', async () => {
    const { claim, pursue, read, turns } = await open()
    expect(await pursue([{ blocks: 'blocks' }, claim], { command: 'second' })).toEqual(ACHIEVED)
    expect(turns()).toBe(2)
    expect(read('blocks')).toContain('exited with code 3.\\n2 tests are red')
  })

  test('is not achieved by a check that is unknown, cannot start or does not end', async () => {
    const { claim, pursue, notices } = await open('T', {
      goalCheckTimeoutSeconds: 1,
      goalMaxContinuations: 0,
    })
    await expect(pursue([claim], { command: 'toString' })).rejects.toThrow('known: second')
    const other = await open()
    expect(await other.pursue([other.claim], { command: 'missing' })).toEqual(gaveUp('unchecked'))
    expect(await pursue([claim], { command: 'endless' })).toEqual(gaveUp('limit'))
    expect(notices()).toContain('stopped after 1 s')
  })

  test('is given up by a cancel, which ends the check', async ({ expect }) => {
    const { topic, claim, pursue, read } = await open()
    const end = pursue([claim], { command: 'endless' })
    await expect.poll(() => read('pid')).toMatch(/\d/)
    await topic.until(() => topic.head.value.card.turn)
    topic.cancel()
    expect(await end).toEqual(gaveUp('cancelled'))
    expect(() => process.kill(Number(read('pid')), 0)).toThrow('ESRCH')
  })

  test('takes no link for a result', async () => {
    const { topic, dir, file, pursue, notices } = await open('T', { goalMaxContinuations: 0 })
    const end = pursue([{ say: 'Ready' }, { waitFor: file }])
    await topic.until(() => textsOf(topic, 'agent').length > 0)
    symlinkSync(join(stack.root, 'ab-settings.json'), join(dir, file))
    expect(await end).toEqual(gaveUp('limit'))
    expect(notices()).toContain('plain file')
  })

  test('is checked by SUnit, after the files are imported', async () => {
    const { dir, claim, pursue, read, notices } = await open('T', { goalMaxContinuations: 1 })
    const check = { packages: ['Shop-*'] }
    expect(await pursue([claim], check)).toEqual(gaveUp('limit'))
    expect(notices()).toContain('no tests in Shop-*')
    mkdirSync(join(dir, 'src/Shop-Tests'), { recursive: true })
    writeFileSync(join(dir, 'src/Shop-Tests/package.st'), "Package { #name : 'Shop-Tests' }\n")
    const write = (body) => ({
      write: 'src/Shop-Tests/CartTest.class.st',
      text: classText('CartTest', { testSum: body }, 'TestCase', 'Shop-Tests'),
    })
    pharo.testOutcome = (name) =>
      pharo.source(name).includes('^ 1') ? { kind: 'failure', message: 'Got 1' } : undefined
    expect(await pursue([{ blocks: 'blocks' }, write('^ 1'), claim], check)).toEqual(
      gaveUp('limit'),
    )
    expect(read('blocks')).toContain('failure: CartTest>>#testSum: Got 1')
    expect(await pursue([write('^ 2'), claim], check)).toEqual(ACHIEVED)
  })

  test('is set, shown and refused on the command line', async () => {
    const { topic, claim } = await open()
    const goal = (...args) => stack.cli('topic', 'goal', topic.id, ...args)
    expect((await goal()).code).toBe(2)
    expect(await goal('Go', '--check-command', 'nope')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no check "nope"'),
    })
    const stalled = await goal(script([{ say: 'Hm' }]), '--wait')
    expect(stalled).toMatchObject({ code: 1, stdout: 'Hm\nHm\nHm\n' })
    expect((await goal('--clear', '--json')).json).toEqual([{ topic: topic.id }])
    const text = script([claim])
    const done = await goal(text, '--check-command', 'second', '--wait', '--json')
    expect([done.code, done.json.at(-1)]).toEqual([0, { topic: topic.id, ...ACHIEVED }])
    const shown = await stack.cli('topic', 'show', topic.id, '--json')
    expect(shown.json[0].goal).toMatchObject({ text, result: ACHIEVED.result })
  })
})

test('a pause, and a goal whose turn a crash cut short, outlive the runner', async () => {
  const [paused, cut] = await Promise.all([open(), open()])
  const ends = [paused, cut].map(({ pursue, claim }) => pursue([{ waitFor: 'go' }, claim]))
  for (const { topic } of [paused, cut]) await topic.until(() => topic.head.value.card.goal)
  await pauseGoal(paused.topic)
  await stack.runner.kill()
  for (const { dir } of [paused, cut]) writeFileSync(join(dir, 'go'), '')
  await stack.runner.start()
  expect(await ends[1]).toEqual(ACHIEVED)
  expect(paused.turns()).toBe(1)
  await resumeGoal(paused.topic)
  expect(await ends[0]).toEqual(ACHIEVED)
})

test('tests that have no image to run in are not passed', async () => {
  const { claim, pursue, notices } = await open()
  await pharo.stop()
  expect(await pursue([claim], { packages: ['Shop-Tests'] })).toEqual(gaveUp('unchecked'))
  expect(notices()).toContain('No image answers')
})
