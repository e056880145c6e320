import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { revokeDevice } from '../../../shared/client/device/devices.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { launchBrowser } from '../../support/browser.ts'
import { type PushService, startPushService } from '../../support/push-service.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { Phone } from './phone.ts'

let service: PushService
let stack: Stack
let browser: Awaited<ReturnType<typeof launchBrowser>>
let laptop: RelayClient
let phone: Phone

beforeAll(async () => {
  service = await startPushService()
  ;[stack, browser] = await Promise.all([
    startStack({ codingAgents: [scripted], push: service }),
    launchBrowser(),
  ])
  ;[laptop, phone] = await Promise.all([stack.client(), Phone.paired(browser, stack, service)])
})
afterEach(async () => {
  await phone.dismissAll()
  expect([...phone.app.errors, ...service.faults]).toEqual([])
})
afterAll(() => Promise.all([browser?.close(), stack?.stop(), service?.stop()]))

async function choose(menu: string, entry: string) {
  await phone.app.button(menu).click()
  await phone.app.page.getByRole('menuitem', { name: entry, exact: true }).click()
}

/** Has an agent ask for approval, and then stay at work, so that no other alert follows. */
async function ask(title: string) {
  const { topic } = await newTopic(laptop, title)
  topic.prompt(
    script([
      { ask: { title: 'Run the tests', rawInput: { command: 'Run the tests' } } },
      { waitFor: 'never' },
    ]),
  )
  await openApprovals(topic)
  await phone.receive()
  return topic
}

const shows = (...notices: object[]) => expect.poll(() => phone.shown()).toMatchObject(notices)

test('the dialog turns notifications on, and sends a test', async () => {
  const { app } = phone
  await choose('Menu', 'Notifications…')
  await app.button('Turn on').click()
  await app.button('Send a test').click()
  await phone.receive()
  await shows({ body: 'Notifications work on this device.' })
  expect(await accessibilityFaults(app)).toEqual([])
  await app.page.keyboard.press('Escape')
})

test('the dialog follows a subscription that its push service has ended', async () => {
  const { app } = phone
  await choose('Menu', 'Notifications…')
  const ended = phone.inbox
  ended.replies.push({ status: 410 })
  await app.button('Send a test').click()
  await app.page.getByText(/^Sent\./).waitFor()
  expect(phone.inbox).not.toBe(ended)
  expect(await phone.receive()).toEqual({ type: 'test' })

  phone.inbox.replies.push({ status: 410 })
  await app.page.evaluate(() => {
    PushManager.prototype.subscribe = () => Promise.reject(new Error('No push service'))
  })
  await app.button('Send a test').click()
  await app.page.getByText('could not register with its push service').waitFor()
  await app.button('Turn on').waitFor()
  expect(await app.button('Turn off').count()).toBe(0)
  await app.page.reload()
  await choose('Menu', 'Notifications…')
  await app.button('Turn off').waitFor()
  await app.page.keyboard.press('Escape')
  expect(app.errors.splice(0).filter((error) => !error.includes('Failed to load'))).toEqual([])
})

test('the dialog claims no state while the relay cannot be reached', async () => {
  const { app } = phone
  await app.page.context().setOffline(true)
  await app.page.reload()
  await choose('Menu', 'Notifications…')
  await app.page.getByText('They will show here once it can').waitFor()
  expect(await app.page.getByRole('button', { name: /^Turn/ }).count()).toBe(0)
  await app.page.context().setOffline(false)
  await app.button('Send a test').click()
  await phone.receive()
  await app.page.keyboard.press('Escape')
  expect(app.errors.splice(0).filter((error) => !error.includes('ERR_INTERNET'))).toEqual([])
})

test.each(['allow', 'deny'])('%s on the notification lets the agent go on', async (choice) => {
  const badge = await phone.watchBadge()
  const title = `Secret <b>${choice}</b>`
  const topic = await ask(title)
  await shows({ title, body: 'Needs your approval: Run the tests', actions: ['Allow', 'Deny'] })
  expect(phone.inbox.payloads.join()).not.toMatch(/Secret|Run the tests/)
  expect(await badge()).toBe(1)
  await expect.poll(() => phone.app.page.title()).toBe('(1) Pharo Relay')

  await phone.tap(title, choice)
  await expect.poll(() => textsOf(topic, 'agent').join()).toContain(`Run the tests: ${choice}`)
  await shows()
  await expect.poll(() => phone.app.page.title()).toBe('Pharo Relay')
})

test('an answer from another device clears the alert and the badge', async () => {
  const badge = await phone.watchBadge()
  const topic = await ask('Elsewhere')
  await shows({ title: 'Elsewhere' })
  const [approval] = await openApprovals(topic)
  topic.answer(approval.id, 'allow')
  expect(await phone.receive()).toMatchObject({ type: 'clear' })
  await shows()
  expect(await badge()).toBe(0)
})

test('a push that does not open shows neutral words and no buttons', async () => {
  const alert = phone.inbox.messages.findLast(({ type }) => type === 'alert')
  const neutral = {
    title: 'Pharo Relay',
    body: expect.stringMatching(/^There is news/),
    actions: [],
  }
  for (const payload of ['<not json>', JSON.stringify({ ...alert, topic: laptop.device.id })]) {
    await phone.deliver(payload)
    await shows(neutral)
    await phone.dismissAll()
  }
})

test('a tap opens the topic, and what is in sight, muted or unticked stays quiet', async () => {
  const { app } = phone
  const { topic } = await newTopic(laptop, 'Quiet')
  await runTurn(topic, 'first')
  await phone.receive()
  await shows({ title: 'Quiet', body: 'Finished: echo: first' })
  await phone.tap('Quiet')
  await app.said('echo: first')
  await runTurn(topic, 'in sight')
  await app.said('echo: in sight')

  await choose('Topic actions', 'Mute')
  await app.page.getByText('This topic is muted').waitFor()
  await app.page.goBack()
  await runTurn(topic, 'muted')

  await choose('Menu', 'Notifications…')
  await app.page.getByText('Muted: Quiet.').waitFor()
  const saved = app.page.waitForResponse((response) => response.request().method() === 'PATCH')
  await app.page.getByLabel('A turn ends').uncheck()
  await saved
  await app.page.keyboard.press('Escape')
  const loud = await newTopic(laptop, 'Loud')
  await runTurn(loud.topic, 'unticked')
  await runTurn(loud.topic, script([{ error: 'Out of credit' }]))
  expect(await phone.receive()).toMatchObject({ alert: { kind: 'turnFailed' } })
  await shows({ title: 'Loud', body: expect.stringMatching(/^Failed: .*Out of credit/) })
})

test('with the app closed, a subscription is renewed and Allow still works', async () => {
  await phone.app.page.goto('about:blank')
  await phone.expireSubscription()
  const topic = await ask('Asleep')
  await shows({ title: 'Asleep', actions: ['Allow', 'Deny'] })
  await phone.tap('Asleep', 'allow')
  await expect.poll(() => textsOf(topic, 'agent').join()).toContain('Run the tests: allow')
})

test('with the app closed, a rotated key is fetched to open the alert and to answer', async () => {
  const lost = await stack.client({ name: 'Lost' })
  await revokeDevice(laptop.membership, lost.device.id)
  const topic = await ask('Rotated')
  expect(phone.inbox.messages.at(-1)).toMatchObject({
    alert: { body: expect.stringMatching(/^2\./) },
  })
  await shows({ title: 'Rotated', actions: ['Allow', 'Deny'] })
  await phone.tap('Rotated', 'allow')
  await expect.poll(() => textsOf(topic, 'agent').join()).toContain('Run the tests: allow')
})

test('with nothing else in sight, a cleared alert leaves a receipt', async () => {
  const topic = await ask('Cleared')
  const [approval] = await openApprovals(topic)
  topic.answer(approval.id, 'allow')
  await phone.receive()
  await shows({ title: 'Cleared', body: 'Dealt with. Nothing to do here.', actions: [] })
})

test('an answer that comes too late says so', async () => {
  const topic = await ask('Late')
  const [approval] = await openApprovals(topic)
  await topic.answer(approval.id, 'deny').settled
  await phone.tap('Late', 'allow')
  await shows({ title: 'Late', body: expect.stringMatching(/^“Allow” did not go through/) })
  expect(await phone.inbox.next()).toMatchObject({ type: 'clear' })
})

test('on Safari, what is replaced or cleared goes as soon as it may', async () => {
  await phone.actAsSafari()
  const bodies = () => phone.shown().then((all) => all.map(({ body }) => body).sort())
  const { topic } = await newTopic(laptop, 'Safari')
  for (const text of ['one', 'two']) {
    await runTurn(topic, script([{ error: text }]))
    await phone.receive()
  }
  expect(await bodies()).toHaveLength(2)
  await phone.passHalfMinute()
  await expect.poll(bodies).toEqual([expect.stringContaining('two')])
  await phone.dismissAll()

  const asking = await ask('Stopped')
  const [approval] = await openApprovals(asking)
  asking.answer(approval.id, 'allow')
  await phone.receive()
  expect(await bodies()).toHaveLength(2)
  await phone.passHalfMinute({ isStopped: true })
  await phone.deliver('{"type":"test"}')
  await expect
    .poll(bodies)
    .toEqual(['Dealt with. Nothing to do here.', 'Notifications work on this device.'])
})
