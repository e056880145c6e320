import { afterAll, beforeAll, expect, test } from 'vitest'
import { setStorageLimit } from '../../../shared/features/storage/usage.ts'
import { launchShell } from '../../support/browser.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { archivedTopic } from './support.ts'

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
