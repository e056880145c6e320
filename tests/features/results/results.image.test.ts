// Every result ran on the code in the topic's files, or says what differs.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { evaluateTool } from '../../../runner/features/built-in-agent/evaluate/index.ts'
import { compareUnsynced } from '../../../runner/features/results/unsynced.ts'
import { Home } from '../../../runner/home/home.ts'
import { clearGoal, goalEnd } from '../../../shared/features/goals/client.ts'
import { startRun } from '../../../shared/features/orchestration/client.ts'
import { runTests } from '../../../shared/features/results/client.ts'
import { ON_REAL_PHARO, startImage, type TestImage } from '../../support/pharo/driver.ts'
import { hangingIn } from '../../support/pharo/scripts.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { connect } from '../mcp/support.ts'
import { judgeTotals, shopTopic, tonel } from './support.ts'

const NOT_THE_FILES = "This did not run on the code in the topic's files."
const ENDLESS =
  'self timeLimit: 1 hour. Smalltalk globals at: #IsLooping put: true. [ [ ] repeat ] ensure: [ Smalltalk globals removeKey: #IsLooping ]'
const PATIENCE = { timeout: ON_REAL_PHARO ? 60_000 : 5000 }

let pharo: TestImage
let stack
let client
let projects = 0

beforeAll(async () => {
  pharo = await startImage()
  if (pharo.standIn) judgeTotals(pharo.standIn)
  const settings = { goalMaxContinuations: 1 }
  stack = await startStack({ pharo, codingAgents: [scripted], settings })
  client = await stack.client()
})

afterAll(async () => {
  await stack?.stop()
  await pharo?.stop()
})

/** A topic with an imported package, whose one test passes if `total` is 2. */
async function project(total: number, { tests = {}, settings = {} } = {}) {
  const shop = await shopTopic(client, 'Shop', { shop: ++projects, total, tests, settings })
  const { topic, dir, cart } = shop
  await shop.importFiles()
  return {
    ...shop,
    setInImage: (value: number) => pharo.compile(cart, `total\n\t^ ${value}`, { protocol: 'all' }),
    cli: (...args: string[]) => stack.cli('test', topic.id, ...args),
    async tools() {
      await runTurn(topic, script([{ mcpServers: 'servers.json' }]))
      const servers = JSON.parse(readFileSync(join(dir, 'servers.json'), 'utf8'))
      const connecting = servers.map(async (server) => {
        const env = Object.fromEntries(server.env.map(({ name, value }) => [name, value]))
        const mcp = await connect({ ...server, env })
        onTestFinished(() => mcp.client.close())
        return [server.name, mcp]
      })
      return Object.fromEntries(await Promise.all(connecting))
    },
  }
}

test('`eval` prints a value, or exits with 1 and says where the error is', async () => {
  const { topic } = await project(2)
  const evaluate = (...args: string[]) => stack.cli('eval', topic.id, ...args)
  if (pharo.standIn) {
    const stack = [{ class: 'UndefinedObject', selector: 'DoIt', line: 1, expression: 'nil foo' }]
    pharo.standIn.onEvaluate = (source) =>
      source === 'nil foo' ? { error: '#foo was sent to nil', report: { stack } } : undefined
  }
  expect(await evaluate('3 + 4')).toMatchObject({ code: 0, stdout: '7\n' })
  const failed = await evaluate('nil foo')
  expect(failed.code).toBe(1)
  expect(failed.stdout).toContain('#foo was sent to nil\n  0 DoIt, line 1: nil foo\n')
  expect(JSON.parse((await evaluate('nil foo', '--json')).stdout)).toMatchObject({
    failed: true,
    stale: false,
    stack: [{ class: 'UndefinedObject', selector: 'DoIt' }],
  })
  expect((await evaluate('[] repeat', '--timeout', '1')).stdout).toContain('time limit of 1 s')
})

const isLooping = async () =>
  ON_REAL_PHARO
    ? pharo.evaluate('Smalltalk globals includesKey: #IsLooping')
    : hangingIn(pharo.standIn).size > 0
const looping = (expected: boolean) => expect.poll(isLooping, PATIENCE).toBe(expected)

test('a bug that is mended in the image alone achieves no goal', async () => {
  const { topic, cart, setInImage, pursue, notices } = await project(1)
  await setInImage(2)
  pursue()
  await topic.until(() => /does not count|Goal achieved/.test(notices()))
  expect(notices()).toContain(`${NOT_THE_FILES}\nChanged only in the image: ${cart}>>total.`)
  await clearGoal(topic)
  await topic.control('sync', { direction: 'export' })
  expect(await goalEnd(topic, pursue())).toMatchObject({ outcome: 'achieved' })
})

test("nor does it finish an orchestration's task", async () => {
  const { dir, home, cart, setInImage } = await project(1)
  await setInImage(2)
  const check = { packages: [home] }
  const prompt = script([{ say: 'Ready' }, { waitFor: 'go' }])
  const run = await startRun(client, {
    agent: 'scripted',
    dir,
    steps: [{ title: 'Mend', prompt, goal: 'It works', check }],
  })
  onTestFinished(() => run.cancel())
  const info = await client.until(() =>
    client.allTopics.value.find(({ partOf }) => partOf?.run === run.id),
  )
  const topic = await openTopic(client, info)
  await topic.until(() => textsOf(topic, 'agent').includes('Ready'))
  const notices = () => textsOf(topic, 'system').join('\n')
  for (const name of [`result-${topic.id}.md`, 'go']) writeFileSync(join(dir, name), '')
  await topic.until(() => /does not count|Goal achieved/.test(notices()))
  expect(notices()).toContain(`Changed only in the image: ${cart}>>total.`)
})

test('`test` exits 1 for a failure and for stale code, and 0 for a pass', async () => {
  const { cart, home, setTotal, importFiles, cli } = await project(1)
  const failed = await cli()
  expect(failed.code).toBe(1)
  expect(failed.stdout).toMatch(
    /^failure: Cart\d+Test>>#testTotal: .*Got 1 instead of 2\.\n( {2}.*\n)*1 ran, 0 passed/,
  )
  setTotal(2)
  await importFiles()
  const passed = await cli(home, `${cart}Test`, `${cart}Test>>testTotal`, '--json')
  expect(passed).toMatchObject({
    code: 0,
    json: [{ ran: 1, passed: 1, failures: [], stale: false }],
  })
  setTotal(1)
  const stale = await cli(`${cart}Test>>#testTotal`, '--json')
  expect(stale).toMatchObject({ code: 1, json: [{ ran: 1, passed: 1, stale: true }] })
  expect(stale.stderr).toContain(`Not imported: ${cart}>>total.`)
  await importFiles()
  expect(await cli('Nothing-*')).toMatchObject({ code: 1, stdout: 'No tests ran\n' })
})

test('what is no test, or is not imported, is named', async () => {
  const { topic, home, cart, write } = await project(2)
  await expect(runTests(topic, [`${cart}Test>>yourself`])).rejects.toThrow('no tests by the name')
  write(tonel(home, 'FreshTest', 'TestCase'))
  await expect(runTests(topic, ['FreshTest'])).rejects.toThrow('Not imported: FreshTest.')
})

test("tests that only the image has, and a paused sync, are not the topic's pass", async () => {
  const { topic, cart, folder } = await project(2)
  await pharo.load('Library', tonel('Library', 'LibraryTest', 'TestCase', { testOne: '^ 2' }))
  expect(await runTests(topic, ['Library'])).toMatchObject({
    passed: 1,
    stale: true,
    mismatch: { differences: [{ name: 'Library', cause: 'absent' }] },
  })
  writeFileSync(join(folder, `${cart}.class.st`), 'Class {')
  const unknown = {
    stale: true,
    mismatch: { unknown: expect.stringContaining(`${cart}.class.st`) },
  }
  expect(await runTests(topic)).toMatchObject({ passed: 1, ...unknown })
  expect(await topic.control('evaluate', { source: '3 + 4' })).toMatchObject(unknown)
  rmSync(folder, { recursive: true })
})

test("a loaded package of the folder counts, though the topic's patterns leave it out", async () => {
  const { topic, cart, setTotal } = await project(2)
  await topic.control('setPackages', { packages: ['Elsewhere'] })
  setTotal(1)
  expect(await runTests(topic, [`${cart}Test`])).toMatchObject({ passed: 1, stale: true })
})

test('the Playground, the older control and every MCP tool say what differs', async () => {
  const { topic, home, cart, setTotal, tools } = await project(2)
  const { pharo: own, 'smalltalk-interop': interop } = await tools()
  const className = `${cart}Test`
  const answers = async () => [
    await own.answer('pharo_eval', { code: '3 + 4' }),
    await own.answer('pharo_execute_class_test', { className }),
    await own.answer('pharo_execute_all_class_test', { className, testMethodName: 'testTotal' }),
    await own.answer('pharo_execute_package_test', { packageName: home }),
    await interop.answer('eval', { code: '3 + 4' }),
    await interop.answer('run_class_test', { class_name: className }),
    await interop.answer('run_package_test', { package_name: home }),
  ]
  const plain = await answers()
  for (const text of plain) expect(text).toMatch(/^(7$|1 ran, 1 passed)/)
  expect(await topic.control('evaluate', { source: '3 + 4' })).toMatchObject({ stale: false })
  setTotal(1)
  const warning = `[${NOT_THE_FILES}\nNot imported: ${cart}>>total.]\n`
  expect(await answers()).toEqual(plain.map((text) => warning + text))
  const stale = { stale: true, mismatch: { differences: [{ name: `${cart}>>total` }] } }
  expect(await topic.control('evaluate', { source: '3 + 4' })).toMatchObject({
    text: '7',
    ...stale,
  })
  expect(await topic.control('runTests', { target: { className } })).toMatchObject(stale)
})

test("the built-in agent's evaluations say what differs", async () => {
  const { dir, cart, setTotal } = await project(2)
  const home = await Home.create(join(dir, 'home'))
  const tool = evaluateTool({ url: pharo.url, home, compare: compareUnsynced })
  const context = {
    signal: new AbortController().signal,
    dir,
    timeoutSeconds: 30,
    outputLimit: 500,
  }
  const evaluate = async () => (await tool.prepare({ source: '3 + 4' }).run(context)).output
  expect(await evaluate()).toBe('SmallInteger: 7')
  setTotal(1)
  expect(await evaluate()).toBe(
    `[${NOT_THE_FILES}\nDifferent in the image: ${cart}>>total.]\nSmallInteger: 7`,
  )
})

test("a mention sends the files' source where the image's is old, and says where they differ", async () => {
  const { topic, dir, cart, setTotal, setInImage, importFiles, notices } = await project(2)
  async function mention(name: string) {
    await runTurn(topic, script([{ blocks: 'blocks' }, { say: ` @${name} ` }]))
    const blocks = JSON.parse(readFileSync(join(dir, 'blocks'), 'utf8')).slice(1)
    return blocks.map((block) => block.resource?.text ?? block.text).join('\n')
  }
  setTotal(30)
  for (const name of [cart, `${cart}>>total`]) {
    expect(await mention(name)).toMatch(/\^ 30.*from the files.*Not imported: Cart\d+>>total/s)
  }
  expect(notices()).toContain(`@${cart}>>total is sent from the files`)
  expect(await mention(`${cart}Test`)).not.toContain('is sent from')
  await importFiles()
  await setInImage(40)
  expect(await mention(`${cart}>>total`)).toMatch(/\^ 40.*from the image.*only in the image/s)
  setTotal(50)
  expect(await mention(`${cart}>>total`)).toMatch(/\^ 50.*Changed on both sides/s)
})

test('a run stops in the image, whoever cancels it', async () => {
  const { topic, home, pursue, notices, tools } = await project(2, { tests: { testLoop: ENDLESS } })
  const { pharo: mcp } = await tools()
  const call = { name: 'pharo_execute_package_test', arguments: { packageName: home } }

  const command = stack.spawn(['test', topic.id])
  await looping(true)
  await command.kill('SIGINT')
  expect(await command.result()).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('were stopped'),
  })
  expect(await isLooping()).toBe(false)

  const request = new AbortController()
  mcp.client.callTool(call, undefined, { signal: request.signal }).catch(() => {})
  await looping(true)
  request.abort()
  await looping(false)

  const turn = topic.prompt(script([{ say: 'Testing' }, { waitFor: 'never' }]))
  await topic.until(() => textsOf(topic, 'agent').includes('Testing'))
  const answer = mcp.client.callTool(call)
  await looping(true)
  topic.cancel()
  expect(await answer).toMatchObject({ isError: true })
  expect(await isLooping()).toBe(false)
  await topic.turnEnd(turn.id)

  const end = goalEnd(topic, pursue())
  await looping(true)
  topic.cancel()
  expect(await end).toEqual({ outcome: 'gaveUp', reason: 'cancelled' })
  await looping(false)
  expect(notices()).not.toContain('Goal achieved')
})
