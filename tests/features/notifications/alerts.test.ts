import { afterAll, beforeAll, expect, test } from 'vitest'
import { resultFileName } from '../../../runner/features/goals/result-file.ts'
import { places } from '../../../shared/crypto/places.ts'
import { changePush, readPush } from '../../../shared/features/notifications/client.ts'
import { needsAttention, onEvents } from '../../../shared/features/notifications/events.ts'
import { startRun } from '../../../shared/features/orchestration/client.ts'
import { AlertText } from '../../../shared/protocol/push.ts'
import { type PushService, startPushService } from '../../support/push-service.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn } from '../../support/topics.ts'

const MARKER = 'zebra-marker'

let push: PushService
let stack: Stack
let phone: Device
let tablet: Device
let laptop: Device
type Device = Awaited<ReturnType<typeof subscribed>>

async function subscribed(name: string) {
  const client = await stack.client({ name })
  const { membership } = client
  const inbox = push.subscribe((await readPush(membership)).publicKey)
  await changePush(membership, { subscription: inbox.subscription })
  return {
    client,
    inbox,
    choose: (choices = {}) =>
      changePush(membership, { choices: { off: [], muted: [], ...choices } }),
    /** The next push, opened. They come in order, so this also shows that none came between. */
    async next() {
      const message = await inbox.next()
      if (message.type !== 'alert') return message
      const { alert, ...rest } = message
      const place = places.alert(message.topic, alert.id)
      return { ...rest, ...(await membership.keyring.open(place, alert.body, AlertText)) }
    },
    async look(topic: string | undefined) {
      client.lookAt(topic)
      // The relay takes a socket's frames in order.
      await client.query(client.runners.value[0].id, 'directories', {})
    },
  }
}

async function expectNext(devices: Device[], message: object) {
  for (const device of devices) expect(await device.next()).toMatchObject(message)
}

beforeAll(async () => {
  push = await startPushService()
  stack = await startStack({ push, codingAgents: [scripted] })
  phone = await subscribed('Phone')
  tablet = await subscribed('Tablet')
  laptop = await subscribed('Laptop')
})
afterAll(() => Promise.all([stack?.stop(), push.stop()]))

test('an approval reaches every device, sealed, and is cleared on those that did not answer', async () => {
  const { info, topic } = await newTopic(phone.client, `Title ${MARKER}`)
  topic.prompt(
    script([{ ask: { title: `Run ${MARKER}`, rawInput: { command: `Run ${MARKER}` } } }]),
  )
  const [{ id }] = await openApprovals(topic)
  await expectNext([phone, tablet, laptop], {
    kind: 'approval',
    topic: info.id,
    runner: info.runner,
    badge: 1,
    title: `Title ${MARKER}`,
    text: `Run ${MARKER}`,
    answer: { approval: id, allow: 'allow', deny: 'deny' },
  })
  topic.send({ type: 'answer', approval: id, option: 'allow' })
  await expectNext([tablet, laptop], { type: 'clear', alerts: [id], badge: 0 })
  await expectNext([phone, tablet, laptop], { kind: 'turnEnded', text: `Run ${MARKER}: allow` })
  const sent = [phone, tablet, laptop].flatMap(({ inbox }) => [inbox.payloads, inbox.requests])
  expect(JSON.stringify(sent)).not.toContain(MARKER)
})

test('a run asks for attention once, at its end', async () => {
  const urgent: string[] = []
  const stop = onEvents(phone.client, (event) => needsAttention(event) && urgent.push(event.type))
  const steps = [{ title: 'A', prompt: script([{ ask: 'Edit' }]) }, { title: 'B' }]
  const run = await startRun(phone.client, { name: 'Pair', agent: 'scripted', steps })
  await expectNext([phone, tablet, laptop], {
    kind: 'turnEnded',
    topic: run.topic.id,
    title: 'Pair',
  })
  await expect.poll(() => urgent).toEqual(['runEnded'])
  stop()
})

test('each device gets only the kinds and topics that it wants', async () => {
  const { info, topic } = await newTopic(phone.client)
  await tablet.choose({ off: ['turnEnded'] })
  await laptop.choose({ muted: [info.id] })
  await runTurn(topic, 'one')
  await expectNext([phone], { kind: 'turnEnded', text: 'echo: one' })
  await runTurn(topic, script([{ error: 'Out of credit' }]))
  const failure = { kind: 'turnFailed', text: expect.stringContaining('Out of credit') }
  await expectNext([phone, tablet], { ...failure, badge: 1 })
  // The next test's badge shows that this takes the failure out of the count.
  await topic.control('archive', { archived: true })
  await Promise.all([tablet.choose(), laptop.choose()])
})

test('nothing buzzes for a watched topic, until its approval is left unanswered', async () => {
  const { info, topic } = await newTopic(laptop.client)
  await laptop.look(info.id)
  await runTurn(topic, 'seen')
  topic.prompt(script([{ ask: 'Answered at once' }, { ask: 'Left' }]))
  const [first] = await openApprovals(topic)
  await topic.send({ type: 'answer', approval: first.id, option: 'allow' }).settled
  const listed = () => laptop.client.topics.value.find(({ id }) => id === info.id)
  await laptop.client.until(() => listed()?.approvals[0]?.title === 'Left')
  await laptop.look(undefined)
  await expectNext([phone, tablet, laptop], { kind: 'approval', text: 'Left' })
  await laptop.client.deleteTopic(info.id)
  await expectNext([phone, tablet, laptop], { type: 'clear', badge: 0 })
})

test('an achieved goal raises one alert', async () => {
  const { info, topic } = await newTopic(phone.client)
  const text = script([{ write: resultFileName(info.id), text: 'All green' }])
  topic.send({ type: 'prompt', text, goal: {} })
  await expectNext([phone, tablet, laptop], { kind: 'goalAchieved', text: 'All green' })
})

test('a crash of the runner is told once, and a restart of the relay repeats nothing', async () => {
  const { topic } = await newTopic(phone.client)
  await topic.prompt(script([{ waitFor: 'never' }])).settled
  await Promise.all([stack.runner.kill(), stack.relay.stop()])
  await stack.relay.start()
  await stack.runner.start()
  const text = expect.stringContaining('The runner stopped')
  await expectNext([phone, tablet, laptop], { kind: 'turnFailed', text })
  await stack.cli('send', topic.id, 'last')
  await expectNext([phone, tablet, laptop], { kind: 'turnEnded', text: 'echo: last' })
  expect(push.faults).toEqual([])
})
