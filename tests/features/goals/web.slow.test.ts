import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'

let stack
let browser

beforeAll(async () => {
  const settings = { goalChecks: { lint: [process.execPath, '--version'] } }
  ;[stack, browser] = await Promise.all([
    startStack({ codingAgents: [scripted], settings }),
    launchShell(),
  ])
})

afterAll(async () => {
  await browser?.close()
  await stack?.stop()
})

test('a goal is set, paused, resumed and achieved on a phone', async () => {
  const app = await App.paired(browser, stack, 'Phone', PHONE)
  const { page } = app
  const id = await app.createTopic('Totals')
  await app.button('Topic actions').click()
  await page.getByRole('menuitem', { name: 'Set goal' }).click()
  await page.getByRole('textbox', { name: 'Goal' }).fill('Cart totals include <b>tax</b>')
  // With no tests named, this asks for no VM.
  await page.getByLabel('Where the tests run').selectOption('Only a clean copy')
  await page.getByLabel('Command that must succeed').selectOption('lint')
  await app.button('Set goal').click()
  const banner = page.getByRole('region', { name: 'Goal' })
  await banner.getByText('include <b>tax</b>').waitFor()
  await app.status('Ready')
  await app.button('Pause').click()
  await banner.getByText('Goal paused').waitFor()
  await app.button('Resume').click()
  await app.said('automatic prompt 1 of 10')
  await app.send(script([{ write: `result-${id}.md`, text: 'Tax is **added**.' }]))
  await app.status('Goal achieved')
  await banner.getByRole('button', { name: 'Goal achieved' }).click()
  await banner.locator('strong', { hasText: 'added' }).waitFor()
  await banner.getByText('Checked with the command "lint".').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  expect(app.errors).toEqual([])
})
