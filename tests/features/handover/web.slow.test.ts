import { expect, onTestFinished, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { App, PHONE } from '../../web/app.ts'
import { startKeepers } from './rig.ts'

test('a phone takes a session over, and sees it go to a terminal and come back', async () => {
  const [{ stack, dir, store }, browser] = await Promise.all([startKeepers(), launchShell()])
  onTestFinished(() => browser.close().finally(() => stack.stop()))
  await store('aaaa-1111', 'Fix <b>Bin</b>')
  const app = await App.paired(browser, stack, 'Phone', PHONE)
  const { page } = app

  await app.button('Menu').click()
  await page.getByRole('menuitem', { name: 'Take over a session' }).click()
  await page.getByLabel('Agent').selectOption('keeper')
  await page.getByLabel('Directory').fill(dir)
  await app.button('Find sessions').click()
  await app.button('Take over').click()
  await page.getByRole('heading', { name: 'Fix <b>Bin</b>', level: 1 }).waitFor()
  await app.said('Reply 1')

  await app.button('Topic actions').click()
  await page.getByRole('menuitem', { name: 'Go on in a terminal' }).click()
  const command = await page.getByRole('dialog').locator('code').innerText()
  await page.keyboard.press('Escape')
  const terminal = stack.spawn(command.split(' ').slice(1))
  await terminal.printed('Terminal')
  await app.status('In a terminal')
  await app.button('Take back').click()
  await page.getByText('is open in a terminal').waitFor()

  terminal.child.stdin.end()
  await app.said('Reply 2')
  await app.button('Take back').waitFor({ state: 'detached' })
  expect(app.errors).toEqual([])
})
