import { expect, onTestFinished, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { script } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { App, PHONE } from '../../web/app.ts'
import { CONFIG_OPTIONS, variant } from './variants.ts'

test('a phone picks a model before the first prompt, and sees what was used', async () => {
  const stack = await startStack({ codingAgents: [variant('scripted', { offer: CONFIG_OPTIONS })] })
  onTestFinished(() => stack.stop())
  const browser = await launchShell()
  onTestFinished(() => browser.close())
  const app = await App.paired(browser, stack, 'Phone', PHONE)
  const { page } = app
  const bar = page.getByTitle('Model, mode and usage')
  await app.createTopic('Pick')
  await bar.click()
  await page.getByRole('combobox', { name: 'Model' }).selectOption('large')
  await bar.getByText('The large · The ask').waitFor()
  await app.button('Close').click()

  const cost = { amount: 0.42, currency: 'USD' }
  const update = { sessionUpdate: 'usage_update', used: 50_000, size: 200_000, cost }
  await app.send(script([{ update }, { session: true }]))
  await app.said('"llm":"large"')
  await bar.getByText('25% of context').click()
  await page.getByRole('dialog').getByText('0.42 USD').waitFor()
  expect(app.errors).toEqual([])
})
