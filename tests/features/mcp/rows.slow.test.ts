import { expect, onTestFinished, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { prepareRealAgent } from '../../support/real-agents/index.ts'
import { startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { counterPackage } from './support.ts'

test('on a phone, five calls take two approvals and five readable rows', async () => {
  const gemini = await prepareRealAgent('gemini')
  onTestFinished(() => gemini.stop())
  const pharo = await startPharo({ packages: { Demo: counterPackage('Demo', 'Counter') } })
  onTestFinished(() => pharo.stop())
  const stack = await startStack({ pharo, env: gemini.env })
  onTestFinished(() => stack.stop())
  const browser = await launchShell()
  onTestFinished(() => browser.close())
  const app = await App.paired(browser, stack, 'Phone', PHONE)

  const call = (name: string, input: object) => ({ tool: gemini.tools.mcp('pharo', name, input) })
  gemini.model.reply(
    call('pharo_read_method', { className: 'Counter', selector: 'one' }),
    call('pharo_export_package', { packageName: 'Demo' }),
    call('pharo_validate_tonel', { path: 'src/Demo/Counter.class.st' }),
    call('pharo_import_package', { packageName: 'Demo' }),
    call('pharo_execute_package_test', { packageName: 'Demo' }),
    { text: 'All pass.' },
  )
  await app.createTopic('Rows', 'gemini')
  await app.send('Check the counter')
  await app.button('Allow imports and code changes in this topic').click()
  await app.button('Allow tests in this topic').waitFor()
  await app.button('Allow').click()
  await app.said('All pass.')

  expect(await app.page.locator('[data-kind="tool"] .tool-title').allInnerTexts()).toEqual([
    'Read Counter>>one',
    expect.stringMatching(/^Exported Demo: \d+ changes?\nAllow imports .* \(Phone\)$/),
    'Validated src/Demo/Counter.class.st: valid',
    'Imported Demo: no changes\nAllowed by the setting for imports and code changes',
    'Ran Demo: 2 passed\nAllow (Phone)',
  ])
  expect(await app.page.locator('[data-kind="approval"]').count()).toBe(0)
  // Gemini CLI sends no input, so the row has it from the tool.
  await app.page.getByText('Read Counter>>one').click()
  await app.page.getByText('"selector": "one"').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  expect(app.errors).toEqual([])
})
