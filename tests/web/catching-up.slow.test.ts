import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { newTopic, runTurn } from '../support/topics.ts'
import { accessibilityFaults } from './accessibility.ts'
import { App, PHONE } from './app.ts'

const LONG = { say: 'A paragraph.\n\n'.repeat(60) }
const spent = (amount) => ({
  update: { sessionUpdate: 'usage_update', used: 1, size: 9, cost: { amount, currency: 'USD' } },
})

let stack
let browser
let client
let app

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
  client = await stack.client()
  app = await App.paired(browser, stack, 'Phone', PHONE)
})
afterAll(() => Promise.all([browser.close(), stack.stop()]))

const card = () => app.page.getByRole('region', { name: 'Since you last looked' })
const cardOffset = () =>
  card().evaluate((element) => {
    const view = element.closest('.transcript-scroller').getBoundingClientRect()
    return Math.round(element.getBoundingClientRect().top - view.top)
  })
const isRead = (topic, { item }) => topic.until(() => topic.head.value.card.readTo === item)

async function setHidden(hidden) {
  await app.page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true })
    document.dispatchEvent(new Event('visibilitychange'))
  }, hidden)
}

test('a topic opens at its first unread item, under an account of what came since', async () => {
  const { topic } = await newTopic(client, 'Night')
  const first = await runTurn(topic, script([{ say: 'Short' }, spent(1)]))
  await app.openTopic('Night')
  await card().getByText('1.00 USD').waitFor()
  await isRead(topic, first)
  expect(await app.button('Jump to latest').count()).toBe(0)
  await app.page.goBack()

  await runTurn(topic, script([LONG, { write: 'notes.txt', text: 'x' }, spent(1.25)]))
  const last = await runTurn(topic, script([spent(1.75), { error: 'Over quota' }]))
  await app.openTopic('Night')
  await card().getByText('0.75 USD').waitFor()
  await expect.poll(cardOffset).toBe(12)
  expect(await card().textContent()).toMatch(/Turns2, in .*Over quota.*1 changed: notes.txt/)
  expect(await app.page.locator('.unread-card + *').getAttribute('data-kind')).toBe('human')
  expect(await app.page.locator('[data-kind="turnEnd"]').last().textContent()).toMatch(
    /\d:\d\d.* · took /,
  )
  expect(await accessibilityFaults(app)).toEqual([])

  await isRead(topic, last)
  await app.button('Jump to latest').tap()
  await app.page.reload()
  await app.page.getByText('The turn failed.').first().waitFor()
  expect(await card().count()).toBe(0)
  await app.page.goBack()
})

test('a turn that was watched gets no account, and one that ended in a pocket does', async () => {
  const { topic } = await newTopic(client, 'Pocket')
  await app.openTopic('Pocket')
  await app.page.getByText('Ready when you are').waitFor()
  await runTurn(topic, script([{ say: 'Watched' }]))
  await app.page.getByText(/ · took /).waitFor()
  expect(await card().count()).toBe(0)

  await setHidden(true)
  await runTurn(topic, script([LONG]))
  await app.page
    .getByText(/ · took /)
    .nth(1)
    .waitFor()
  await setHidden(false)
  await card()
    .getByText(/^1, in /)
    .waitFor()
  await expect.poll(cardOffset).toBe(12)
  expect(app.errors).toEqual([])
})
