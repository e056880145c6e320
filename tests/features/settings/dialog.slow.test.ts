import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'

let stack
let browser

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
})
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

test('a phone changes a setting for all topics, then for one, and resets it', async () => {
  const app = await App.paired(browser, stack, 'Phone', PHONE)
  const dialog = app.page.getByRole('dialog')
  const wait = dialog.getByLabel('Wait for an approval (seconds)')
  const save = async () => {
    await app.button('Save').click()
    await dialog.waitFor({ state: 'detached' })
  }
  const openForTopic = async () => {
    await app.button('Topic actions').click()
    await app.page.getByRole('menuitem', { name: 'Settings' }).click()
  }

  await app.button('Settings').click()
  await wait.fill('soon')
  await app.button('Save').click()
  await dialog.getByRole('alert').getByText('"Wait for an approval" must be a number').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  await wait.fill('60')
  await dialog.getByLabel("Use the agent's goal command", { exact: true }).selectOption('On')
  await save()
  expect(JSON.parse(readFileSync(join(stack.root, 'ab-settings.json'), 'utf8'))).toEqual({
    codingAgents: [scripted],
    aiPermissionWaitTimeoutSeconds: 60,
    useCommandOnGoalSet: true,
  })

  await app.createTopic('Own')
  await openForTopic()
  await wait.fill('5')
  expect(await dialog.getByLabel('Most running at once').count()).toBe(0)
  await save()
  await openForTopic()
  expect(await wait.inputValue()).toBe('5')
  await app.button('Reset: Wait for an approval').click()
  expect(await wait.inputValue()).toBe('60')
  await save()

  await stack.runner.stop()
  await openForTopic()
  await dialog.getByText('The runner is offline').waitFor()
  expect(app.errors).toEqual([])
})
