// Two topics with different versions of one package take turns with one image.
import { afterAll, beforeAll, expect, test } from 'vitest'
import { goalEnd } from '../../../shared/features/goals/client.ts'
import { runTests } from '../../../shared/features/results/client.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { runTurn } from '../../support/topics.ts'
import { judgeTotals, shopTopic } from './support.ts'

const PASS = { ran: 1, passed: 1, stale: false }
const FAILURE = { ran: 1, passed: 0, stale: false }

let pharo: TestImage
let stack
let client
let shops = 0

beforeAll(async () => {
  pharo = await startImage()
  if (pharo.standIn) judgeTotals(pharo.standIn)
  const settings = { goalMaxContinuations: 0 }
  stack = await startStack({ pharo, codingAgents: [scripted], settings })
  client = await stack.client()
})

afterAll(async () => {
  await stack?.stop()
  await pharo?.stop()
})

async function rivals(tests = {}) {
  const shop = ++shops
  const right = await shopTopic(client, 'Right', { shop, total: 2, tests })
  const wrong = await shopTopic(client, 'Wrong', { shop, total: 1, tests })
  for (const each of [right, wrong]) await each.importFiles()
  return { right, wrong, method: `${right.cart}>>total` }
}

test("a topic's tests run on its own code after another's import, and both are told", async () => {
  const { right, wrong, method } = await rivals()
  expect(await runTests(right.topic)).toMatchObject(PASS)
  await wrong.told(`The image is now held by the topic "Right", whose files replaced ${method}.`)
  await right.told(`now holds the image. Its files replaced ${method} by the topic "Wrong".`)
  const both = [wrong, right, wrong, right].map(({ topic }) => runTests(topic))
  expect(await Promise.all(both)).toMatchObject([FAILURE, PASS, FAILURE, PASS])
})

test("an agent's evaluation takes the image back, and the Playground leaves it", async () => {
  const { right } = await rivals()
  const evaluate = () => right.topic.control('evaluate', { source: '3 + 4' })
  expect(await evaluate()).toMatchObject({ stale: true })
  await runTurn(right.topic, script([{ mcp: 'pharo_eval', input: { code: '3 + 4' } }]))
  expect(await evaluate()).toMatchObject({ stale: false })
})

test("taking the image back overwrites no edit of the human's", async () => {
  const { right, method } = await rivals()
  await pharo.compile(right.cart, 'total\n\t^ 1 + 0', { protocol: 'all' })
  expect(await runTests(right.topic)).toMatchObject({
    passed: 0,
    mismatch: { differences: [{ name: method, cause: 'image' }] },
  })
})

test('of two goals that are checked at once, the right one passes', async () => {
  const { right, wrong } = await rivals()
  const ends = [right, wrong].map(({ topic, pursue }) => goalEnd(topic, pursue()))
  expect(await Promise.all(ends)).toMatchObject([{ outcome: 'achieved' }, { outcome: 'gaveUp' }])
  expect(wrong.notices()).toContain('Got 1 instead of 2')
})

test("an import waits for another topic's test run, and says who holds the image", async () => {
  const { right, wrong } = await rivals({ testLoop: 'self timeLimit: 1 hour. [ ] repeat' })
  const stop = new AbortController()
  const running = runTests(right.topic, [], stop.signal)
  await right.told('This topic now holds the image.')
  const importing = wrong.importFiles()
  await wrong.told('Waiting for the image, which the topic "Right" holds.')
  stop.abort()
  await expect(running).rejects.toThrow('stopped')
  expect(await importing).toMatchObject({ applied: [{ name: `${right.cart}>>total` }] })
})
