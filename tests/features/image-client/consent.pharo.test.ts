// What an agent's evaluation may ask of the runner, through the tools that the agent is given.
import { beforeAll, expect, test, vi } from 'vitest'
import { openApprovals } from '../../support/topics.ts'
import { useStack } from '../undo/support.ts'

const world = useStack()

beforeAll(() =>
  vi.waitUntil(
    () => world.image.evaluate('PharoRelayConnection current isConnected').catch(() => false),
    { timeout: 60_000, interval: 200 },
  ),
)

const call = (name: string, params: object) =>
  `PharoRelayConnection current call: '${name}' with: (STONJSON fromString: '${JSON.stringify(params)}')`
const create = (title: string) => call('topics.create', { title, agent: 'scripted' })
const titles = () =>
  world.image.evaluate(`(${call('topics.list', {})}) collect: [ :each | each at: 'title' ]`)

test('a fork waits for the human after its evaluation has ended, and the agent cannot answer', async () => {
  const { topic, info, tools } = await world.open()
  const mcp = await tools()
  await mcp.answer('pharo_eval', { code: `[ ${create('Helper')} ] fork. nil` })
  const [{ id, title }] = await openApprovals(topic)
  expect(title).toContain('Helper')

  const answer = call('topics.answer', { topic: info.id, approval: id, answer: 'allow' })
  expect(await mcp.refusal('pharo_eval', { code: answer })).toContain('Only a person')
  expect(await titles()).not.toContain('Helper')

  await world.image.evaluate(`${answer}. true`)
  await expect.poll(titles, { timeout: 20_000 }).toContain('Helper')
})

test('nothing is done if the human declines, or the evaluation times out', async () => {
  const { topic, tools } = await world.open()
  const mcp = await tools()
  const declined = mcp.refusal('pharo_eval', { code: create('Unwanted'), timeoutSeconds: 60 })
  const [{ id }] = await openApprovals(topic)
  topic.answer(id, 'deny')
  expect(await declined).toContain('The human declined')
  await openApprovals(topic, 0)

  const late = mcp.refusal('pharo_eval', { code: create('Unwanted'), timeoutSeconds: 2 })
  await openApprovals(topic)
  expect(await late).toContain('time limit')
  await openApprovals(topic, 0)
  expect(await titles()).not.toContain('Unwanted')
})

test('a call fails when its runner is killed and starts again, and the next is answered', async () => {
  await world.image.evaluate(`PharoRelayConnection current subscribe: 'topics.watch' with: Dictionary new
    do: [ :event | Smalltalk at: #Outcome put: 'open' ]
    ifEnded: [ :error | Smalltalk at: #Outcome put: error class name ]. true`)
  const outcome = () => world.image.evaluate('Smalltalk at: #Outcome ifAbsent: [ nil ]')
  await expect.poll(outcome).toBe('open')
  await world.stack.runner.restart()
  await expect.poll(outcome, { timeout: 20_000 }).toBe('PharoRelayNoRunner')
  await expect.poll(titles, { timeout: 20_000 }).toContain('Helper')
})
