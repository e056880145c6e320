import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { scratchStack } from '../../runner/cli/support.ts'
import { launchShell } from '../../support/browser.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { newTopic } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { openTab } from '../../web/pharo-app.ts'
import { repository } from '../review/support.ts'

const FILE = 'src/Shop/Cart.class.st'

test('on a phone, a file is browsed to, read, found and mentioned', async () => {
  const [stack, browser] = await Promise.all([
    scratchStack({ codingAgents: [scripted] }),
    launchShell(),
  ])
  onTestFinished(() => browser.close())
  const dir = repository(join(stack.root, 'shop'), {
    [FILE]: "Cart >> label [\r\t^ '<b>Cart</b>'\r]",
    'my notes.md': 'Notes',
  })
  await newTopic(await stack.client(), 'Shop', { dir })
  const viewport = { width: 360, height: 740 }
  const app = await App.paired(browser, stack, 'Phone', { ...PHONE, viewport })
  const { page } = app
  await app.openTopic('Shop')
  await openTab(app, 'Files')

  for (const name of ['src/', 'Shop/', 'Cart.class.st']) await app.button(name).tap()
  const code = page.locator('.file-text code')
  expect(await code.textContent()).toContain("[\n\t^ '<b>Cart</b>'\n]")
  expect(await accessibilityFaults(app)).toEqual([])
  expect(await page.getByRole('tablist').evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0)
  for (let level = 0; level < 3; level++) await app.button('Back to the list').tap()
  await page.getByLabel('Find a file').fill('notes')
  await app.button('src/').waitFor({ state: 'detached' })
  await app.button('Add @"my notes.md"').tap()

  await app.composer.fill(`${await app.composer.inputValue()}and @src/Sh`)
  await page.getByRole('option', { name: FILE }).tap()
  expect(await app.composer.inputValue()).toBe(`@"my notes.md" and @${FILE} `)
  expect(app.errors).toEqual([])
})
