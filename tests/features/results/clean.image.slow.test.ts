// Clean runs, in copies of the human's image, on the stand-in VM or a real one.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { rememberVm } from '../../../runner/image/remembered.ts'
import { goalEnd } from '../../../shared/features/goals/client.ts'
import { runTests } from '../../../shared/features/results/client.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { testVm } from '../../support/pharo/vm.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { shopTopic, tonel } from './support.ts'

const CLEAN = { clean: true }
const PATIENCE = { timeout: 60_000 }

let pharo: TestImage
let stack
let client
let shops = 0

const dataDir = () => join(stack.home, 'runner')
const copies = () =>
  readdirSync(dataDir(), { recursive: true }).filter((path) => /copy-\w+$/.test(path))
const shop = (total: number, tests = {}) =>
  shopTopic(client, 'Shop', { shop: ++shops, total, tests })

beforeAll(async () => {
  pharo = await startImage()
  const settings = { goalMaxContinuations: 0 }
  stack = await startStack({ pharo, codingAgents: [scripted], settings })
  client = await stack.client()
})

afterEach(() => expect(copies()).toEqual([]))

afterAll(async () => {
  await stack?.stop()
  await pharo?.stop()
})

test('with no VM, a clean run and a goal that insists on one are refused', async () => {
  const { topic, pursue } = await shop(2)
  await expect(runTests(topic, [], undefined, CLEAN)).rejects.toThrow('none is known')
  await expect(pursue(CLEAN).settled).rejects.toThrow('none is known')
})

test("with a VM that does not start, only a goal that allows it uses the topic's image", async () => {
  await rememberVm(dataDir(), join(stack.root, 'no-such-vm'))
  const { topic, pursue, notices } = await shop(2)
  expect(await goalEnd(topic, pursue(CLEAN))).toEqual({ outcome: 'gaveUp', reason: 'unchecked' })
  expect(await goalEnd(topic, pursue())).toMatchObject({ outcome: 'achieved' })
  expect(notices()).toMatch(/No clean copy could be started.*no-such-vm.*in the topic's image/s)
})

test('`test --clean` tests the files, and changes neither the image nor the sync', async () => {
  await rememberVm(dataDir(), await testVm())
  const { topic, cart, setTotal, importFiles } = await shop(1)
  await importFiles()
  setTotal(2)
  const state = async () => ({
    source: await pharo.source(`${cart}>>total`),
    saved: statSync(pharo.path).mtimeMs,
    sync: (await stack.cli('sync', 'status', topic.id, '--json')).json,
  })
  const before = await state()
  expect(await stack.cli('test', topic.id, '--clean', '--json')).toMatchObject({
    code: 0,
    json: [{ ran: 1, passed: 1, stale: false, clean: true, base: pharo.path }],
  })
  expect(await state()).toEqual(before)
})

test('goals are checked in clean copies, where a mend that was only saved does not count', async () => {
  const wrong = await shop(1)
  const right = await shopTopic(client, 'Right', { shop: shops, total: 2 })
  await right.importFiles()
  await pharo.save()
  const ends = [right, wrong].map(({ topic, pursue }) => goalEnd(topic, pursue()))
  expect(await Promise.all(ends)).toMatchObject([{ outcome: 'achieved' }, { outcome: 'gaveUp' }])
  expect(right.notices()).toContain(`The tests run in a clean copy of ${pharo.path}`)
  expect(wrong.notices()).toMatch(/in a clean copy of the saved image.*Got 1 instead of 2/s)
  expect(await pharo.source(`${right.cart}>>total`)).toContain('^ 2')
})

test("what only the saved image has in the topic's packages is removed", async () => {
  const { topic, home, cart, importFiles } = await shop(2)
  await importFiles()
  const failing = `self assert: ${cart} new total equals: 3`
  await pharo.compile(`${cart}Test`, `testOld\n\t${failing}`, { protocol: 'all' })
  await pharo.load(`${home}-Old`, tonel(`${home}-Old`, 'OldTest', 'TestCase', { testOld: failing }))
  await pharo.save()
  await topic.control('setPackages', { packages: [home, `${home}-*`] })
  const run = await runTests(topic, [], undefined, CLEAN)
  expect(run).toMatchObject({ ran: 1, passed: 1, stale: false })
})

test("a library that was never saved is missed, unless the goal asks for the topic's image", async () => {
  const { topic, home, write, pursue, notices } = await shop(2)
  await pharo.load('Library', tonel('Library', 'LibraryBase', 'Object'))
  write(tonel(home, 'Derived', 'LibraryBase'))
  expect(await goalEnd(topic, pursue())).toMatchObject({ outcome: 'gaveUp' })
  expect(notices()).toMatch(/needs LibraryBase.*never saved/s)
  expect(await goalEnd(topic, pursue({ clean: false }))).toMatchObject({ outcome: 'achieved' })
})

test('for a topic with its own image, the copy is of the chosen one', async () => {
  const { dir, cart } = await shop(1)
  const flags = ['--title', 'Own', '--agent', 'scripted', '--dir', dir, '--own-image', '--json']
  const [info] = (await stack.cli('topic', 'new', ...flags)).json
  const run = await stack.cli('test', info.id, `${cart}Test`, '--clean', '--json')
  expect(run).toMatchObject({
    code: 1,
    json: [{ ran: 1, passed: 0, stale: false, base: pharo.path }],
  })
})

test('a test that quits the copy is no pass', async () => {
  const { topic } = await shop(2, { testQuit: 'Smalltalk quitPrimitive' })
  await expect(runTests(topic, [], undefined, CLEAN)).rejects.toThrow('stopped answering')
})

test('a copy is removed when its run is stopped, and after the runner is killed', async () => {
  const { topic } = await shop(2, { testLoop: 'self timeLimit: 1 hour. [ ] repeat' })
  const stop = new AbortController()
  const stopped = runTests(topic, [], stop.signal, CLEAN)
  await expect.poll(copies, PATIENCE).toHaveLength(1)
  stop.abort()
  await expect(stopped).rejects.toThrow('The tests were stopped.')
  expect(copies()).toEqual([])

  runTests(topic, [], undefined, CLEAN).catch(() => {})
  await expect.poll(copies, PATIENCE).toHaveLength(1)
  await stack.runner.kill()
  await stack.runner.start()
  await expect.poll(copies, PATIENCE).toEqual([])
})
