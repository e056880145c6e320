import { PNG } from 'pngjs'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startRun } from '../../../shared/features/orchestration/client.ts'
import { offloadTopics } from '../../../shared/features/storage/client.ts'
import { setStorageLimit } from '../../../shared/features/storage/usage.ts'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { archivedTopic, longTurn } from './support.ts'

let stack
let browser

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
})
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

test('a phone is warned, frees space, reads what was offloaded, and brings it back', async () => {
  const client = await stack.client()
  const { info } = await archivedTopic(client, 'Taxes')
  await setStorageLimit(client, 1e6)
  expect((await stack.cli('doctor')).stdout).toMatch(/! storage.*% of its 1 MB.*storage offload/)
  const phone = await App.paired(browser, stack, 'Phone', PHONE)
  const { page } = phone
  await phone.button('Free space').click()
  await page.getByLabel('Offload archived topics').selectOption('Of any age')
  await phone.button('Offload 1 topic').click()
  await page.getByText(/^Freed [\d.]+ MB/).waitFor()
  expect(await accessibilityFaults(phone)).toEqual([])
  await phone.button('Close').click()
  expect(await phone.button('Free space').count()).toBe(0)

  await page.getByRole('searchbox').fill('secret of Taxes')
  await page
    .locator(`a[href*="${info.id}"]`, { has: page.locator('mark') })
    .first()
    .click()
  await phone.transcript.getByText('The secret of Taxes').first().waitFor()

  await page.goBack()
  await phone.button('Menu').click()
  await page.getByRole('menu').getByText('Storage…').click()
  await phone.button('Bring back Taxes').click()
  await page.getByText('The relay has all of “Taxes”.').waitFor()
  await phone.button('Set limit').click()
  await page.getByLabel('Limit', { exact: true }).fill('20 GB')
  await phone.button('Save').click()
  await page.getByText('0% of its 20 GB').waitFor()
  expect(phone.errors).toEqual([])
})

test('what is offloaded says that its runner is offline, and loads when that is back', async () => {
  const client = await stack.client()
  const { topic, info } = await newTopic(client, 'Shelved')
  await longTurn(topic, 'The beginning')
  const png = PNG.sync.write(new PNG({ width: 60, height: 40 }))
  const attachments = [await topic.attach('shot.png', new Blob([png], { type: 'image/png' }))]
  const { item } = await topic.turnEnd(topic.prompt('See', { attachments }).id)
  await topic.control('markRead', { item })
  await offloadTopics(client, { topics: [info] })
  await stack.runner.stop()

  const phone = await App.paired(browser, stack, 'Reader', PHONE)
  const { page } = phone
  await phone.openTopic('Shelved')
  await phone.button(/^Download shot.png/).waitFor()
  const notice = page.getByText('offloaded to its runner, which is offline. Start it with')
  async function scrollUpTo(target) {
    const scroller = page.locator('.transcript-scroller')
    await scroller.dispatchEvent('wheel')
    await scroller.evaluate((box) => box.scrollTo(0, 0))
    return target.count()
  }
  await expect.poll(() => scrollUpTo(notice)).toBe(1)
  expect(await page.locator('[data-icon="spinner"]').count()).toBe(0)
  expect(await accessibilityFaults(phone)).toEqual([])

  await stack.runner.start()
  await notice.waitFor({ state: 'detached' })
  await phone.transcript.getByAltText('shot.png').waitFor()
  await expect.poll(() => scrollUpTo(phone.transcript.getByText(/^The beginning/))).toBe(1)
  expect(phone.errors).toEqual([])
})

test('nothing spins for a turn or a run whose runner is gone', async () => {
  const client = await stack.client()
  const steps = [{ title: 'Waits', prompt: script([{ waitFor: 'never' }]) }]
  await startRun(client, { name: 'Stalled', agent: 'scripted', steps })
  await client.until(() =>
    client.allTopics.value.some(({ partOf, status }) => partOf && status === 'working'),
  )
  const { topic } = await newTopic(client, 'Cut off')
  topic.prompt(script([{ tool: { title: 'Build', status: 'in_progress' } }, { waitFor: 'never' }]))
  const phone = await App.paired(browser, stack, 'Watcher', PHONE)
  const spinners = phone.page.locator('main [data-icon="spinner"]')
  await phone.openTopic('Cut off')
  await expect.poll(() => spinners.count()).toBe(3)
  await stack.runner.kill()
  await phone.page.locator('.tool').getByText('Runner offline').waitFor()
  expect(await spinners.count()).toBe(0)
  await phone.button('All topics').click()
  await phone.openTopic('Stalled')
  await phone.page.locator('.run-task').getByText('Runner offline').waitFor()
  expect(await spinners.count()).toBe(0)
})
