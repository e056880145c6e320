import { afterAll, afterEach, describe, expect, test } from 'vitest'
import { SAVE_EVERY_MS } from '../../shared/client/platform/cache-store.ts'
import { launchShell, middleOf, realTaps, tapAt } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { newTopic, openApprovals } from '../support/topics.ts'
import { App, PHONE } from './app.ts'

const [stack, browser] = await Promise.all([
  startStack({ codingAgents: [scripted] }),
  launchShell(),
])
const client = await stack.client()
const app = await App.paired(browser, stack, 'Phone', { ...PHONE, serviceWorkers: 'allow' })
const { page } = app
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser.close(), stack.stop()]))

/** With the transcript full, its end stays put and whatever is above slides down. */
const FILL = { say: 'A line.\n\n'.repeat(40) }
const BUSY = script([FILL, { waitFor: 'never' }])
const queued = (text) => page.locator('[data-state="queued"]', { hasText: text })
const option = (title, name) => app.approval(title).getByRole('button', { name, exact: true })

async function start(prompt) {
  const { info, topic } = await newTopic(client)
  const { id: turn } = topic.prompt(prompt)
  await page.goto(`${stack.url}/topics/${info.id}`)
  await app.said('A line.')
  return { topic, turn }
}

/** A prompt that the page sends now reaches the runner after all that its taps have sent. */
async function flush(topic) {
  await app.send('flush')
  await queued('flush').waitFor()
  await topic.until(() => topic.pending.value.some(({ prompt }) => prompt.text === 'flush'))
  await topic.control('rename', { title: 'Flushed' })
}

describe.each([150, 300])('two taps %i ms apart', (gap) => {
  test('on Allow approve one of two approvals', async () => {
    const { topic } = await start(script([FILL, { ask: ['First', 'Second'] }]))
    await realTaps(option('Second', 'Allow'), gap)
    await app.approval('Second').waitFor({ state: 'detached' })
    await flush(topic)
    expect(topic.head.value.approvals).toMatchObject([{ title: 'First' }])
  })

  test('on Send, Remove and Stop each act once', async () => {
    const { topic, turn } = await start(BUSY)
    const next = topic.prompt(BUSY)
    await app.composer.fill('one')
    await realTaps(app.button('Send'), gap)
    await queued('one').waitFor()
    topic.prompt('two')
    await realTaps(queued('two').getByRole('button', { name: 'Remove' }), gap)
    await queued('two').waitFor({ state: 'detached' })
    expect(topic.head.value.card.turn).toBe(turn)

    await realTaps(app.button('Stop'), gap)
    await topic.turnEnd(turn)
    await flush(topic)
    expect(topic.head.value.card.turn).toBe(next.id)
    expect(topic.pending.value.map(({ prompt }) => prompt.text)).toEqual(['one', 'flush'])
  })
})

test('one tap does nothing on a card that has just slid under it', async () => {
  const { topic } = await start(script([FILL, { ask: ['First', 'Second'] }]))
  const [, second] = await openApprovals(topic, 2)
  await option('Second', 'Allow').waitFor()
  await page.waitForTimeout(800)
  const point = await middleOf(option('Second', 'Allow'))
  const answeredAt = Date.now()
  topic.answer(second.id, 'deny')
  await app.approval('Second').waitFor({ state: 'detached' })
  await tapAt(page, point, [], answeredAt + 300)
  expect((await middleOf(option('First', 'Allow'))).y).toBeCloseTo(point.y, 0)
  await flush(topic)
  expect(topic.head.value.approvals).toMatchObject([{ title: 'First' }])
  await realTaps(option('First', 'Allow'))
  await app.said('First: allow')
})

test("a dialog's button ignores a tap as it appears, and takes a key at once", async () => {
  const { topic } = await start(script([FILL]))
  await app.button('Topic actions').click()
  const openedAt = Date.now()
  await page.getByRole('menuitem', { name: /^Delete/ }).click()
  const confirm = page.getByRole('dialog').locator('[type="submit"]')
  await confirm.click({ trial: true })
  await tapAt(page, await middleOf(confirm), [], openedAt + 300)
  await topic.control('rename', { title: 'Still here' })
  expect(await confirm.isEnabled()).toBe(true)
  await confirm.press('Enter')
  await expect.poll(() => client.allTopics.value.some(({ id }) => id === topic.id)).toBe(false)
})

test('a question is no answer and says so, and plain agreement is one', async () => {
  const { topic } = await start(script([FILL, { ask: 'Write' }]))
  await app.approval('Write').waitFor()
  await app.send('sure?')
  await queued('sure?').waitFor()
  const notice = page.getByText('sent as a prompt, not as an answer')
  await notice.waitFor()
  const { stderr } = await stack.cli('send', topic.id, 'yes')
  expect(stderr).toContain('does not answer the open approval')
  await app.send('yes, go ahead')
  await app.said('Write: allow')
  expect(await notice.count()).toBe(0)
})

test('offline, the card shows the answer that waits, and a later one replaces it', async () => {
  await start(script([FILL, { ask: 'Wipe' }]))
  const card = app.approval('Wipe')
  await card.waitFor()
  await page.waitForFunction(() => navigator.serviceWorker.controller)
  // By then the page has begun to save its copy of the topic.
  await page.waitForTimeout(SAVE_EVERY_MS)
  await stack.relay.kill()
  await page.getByText('Offline. What you send is kept').waitFor()
  await option('Wipe', 'Allow').click()
  await card.getByText('“Allow” waits to be sent').waitFor()
  await option('Wipe', 'Take back').click()
  await card.getByText('Needs your approval').waitFor()
  await app.send('yes')
  await card.getByText('“Allow” waits to be sent').waitFor()

  await page.reload()
  await card.getByText('“Allow” waits to be sent').waitFor()
  await realTaps(option('Wipe', 'Deny'))
  await card.getByText('“Deny” waits to be sent').waitFor()
  await stack.relay.start()
  await app.said('Wipe: ')
  await expect.poll(() => app.transcript.textContent()).toContain('Wipe: deny')
})
