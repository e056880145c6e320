import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, test } from 'vitest'
import { CLOSE } from '../../shared/protocol/socket.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { Tap } from '../support/tap.ts'
import { newTopic, openApprovals, openTopic, runTurn, textsOf } from '../support/topics.ts'

let stack

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
})
afterAll(() => stack.stop())

// workerd evicts an object ten seconds after its last event (here an alarm, five seconds in),
// and offers no way to force it.
const EVICTION_MS = 17_000

test.concurrent('a Topic object that has hibernated goes on where it was', async ({ expect }) => {
  const tap = new Tap()
  const client = await stack.client({ wrap: tap.wrap })
  const [asking, idle] = [await newTopic(client), await newTopic(client)]
  await runTurn(idle.topic, 'before')
  asking.topic.prompt(script([{ ask: 'Q' }]))
  const queued = asking.topic.prompt('queued')
  const [approval] = await openApprovals(asking.topic)
  const sockets = tap.sockets.length

  await sleep(EVICTION_MS)
  asking.topic.answer(approval.id, 'allow')
  await Promise.all([asking.topic.turnEnd(queued.id), runTurn(idle.topic, 'after')])
  expect(textsOf(asking.topic, 'agent')).toEqual(['Q: allow\n', 'echo: queued'])
  expect(textsOf(idle.topic, 'agent')).toEqual(['echo: before', 'echo: after'])
  expect(tap.sockets).toHaveLength(sockets)
})

test.concurrent('a viewer that stops reading is dropped, and resumes whole', async ({ expect }) => {
  const tap = new Tap()
  const { topic, info } = await newTopic(await stack.client())
  const slow = await openTopic(await stack.client({ wrap: tap.wrap }), info)
  const socket = tap.socketTo(info.id)
  tap.deaf = true
  for (let turn = 0; turn < 8; turn++) await runTurn(topic, 'x'.repeat(400_000))
  await expect.poll(() => socket.closedWith).toBe(CLOSE.tooSlow)
  tap.deaf = false
  await slow.turnEnd((await runTurn(topic, 'last')).turn)
  expect(slow.items.value).toEqual(topic.items.value)
})
