import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { scratchStack } from '../../runner/cli/support.ts'
import { launchShell } from '../../support/browser.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { newTopic } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { openTab } from '../../web/pharo-app.ts'
import { repository, write } from './support.ts'

const FILE = 'src/Shop/Cart.class.st'
const cart = (body) => `{ #category : 'accessing' }\nCart >> total [\n\n\t${body}\n]\n`

test('on a phone, comments survive a reload and go as one prompt', async () => {
  const [stack, browser] = await Promise.all([
    scratchStack({ codingAgents: [scripted] }),
    launchShell(),
  ])
  onTestFinished(() => browser.close())
  const dir = repository(join(stack.root, 'shop'), { [FILE]: cart('^ 0') })
  await newTopic(await stack.client(), 'Shop', { dir })
  write(dir, { [FILE]: cart('^ items inject: 0 into: [ :sum :each | sum + each price ]') })
  const viewport = { width: 360, height: 740 }
  const app = await App.paired(browser, stack, 'Phone', { ...PHONE, viewport })
  const { page } = app
  await app.openTopic('Shop')
  await openTab(app, 'Review')

  await page.getByRole('button', { name: /inject/ }).tap()
  await page.getByLabel('Comment on line 4').fill('Use sum: <b>here</b>')
  await page.getByRole('button', { name: /\^ 0/ }).tap()
  await page.getByLabel('Comment on line 4').fill('Keep the empty case')
  await page.reload()
  await page.getByText('Use sum: <b>here</b>').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  const tabs = page.getByRole('tablist')
  expect(await tabs.evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0)
  expect(await page.locator('.review-lines').evaluate((e) => e.scrollWidth)).toBeLessThan(360)

  await app.button('Send 2 comments').tap()
  const prompt = page.locator('[data-kind="human"]', { hasText: `${FILE}:4 (removed line)` })
  expect(await prompt.textContent()).toMatch(/each price.*Use sum:/s)

  await openTab(app, 'Review')
  await app.button('Add worktree').tap()
  await app.button('Remove worktree').waitFor()
  await page.getByRole('heading', { name: 'No changes' }).waitFor()
  expect(app.errors).toEqual([])
})
