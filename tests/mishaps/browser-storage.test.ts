import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { launchShell } from '../support/browser.ts'
import type { Stack } from '../support/stack.ts'
import { App, PHONE } from '../web/app.ts'
import { ownStack } from './support.ts'

const QUOTA = 1_000_000

let browser: Browser
beforeAll(async () => {
  browser = await launchShell()
})
afterAll(() => browser.close())

async function pair(app: App, stack: Stack) {
  await app.page.goto(await stack.pairingLink())
  await app.button('Pair this device').click()
  await app.page.getByText(/^Connected/).waitFor()
}

async function phoneInTopic() {
  const stack = await ownStack()
  const app = await App.open(browser, `${stack.url}/api/health`, PHONE)
  onTestFinished(() => app.page.context().close())
  const devtools = await app.page.context().newCDPSession(app.page)
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: stack.url, quotaSize: QUOTA })
  await pair(app, stack)
  await app.createTopic('Storage')
  return { stack, app, devtools, origin: stack.url }
}

async function expectWarningOnLeaving({ page }: App) {
  await page.getByRole('alert').getByText('Keep this page open').waitFor()
  const asked = page.waitForEvent('dialog')
  void page.evaluate(() => location.reload())
  const dialog = await asked
  expect(dialog.type()).toBe('beforeunload')
  await dialog.dismiss()
}

test('with its storage full, a page sends all the same, and warns while it has the only copy', async () => {
  const { stack, app, devtools, origin } = await phoneInTopic()
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 })
  // Chromium goes by the room that it last saw, until a write needs more.
  const isFull = () =>
    app.page.evaluate(`new Promise((resolve) => {
      indexedDB.open('pharo-relay').onsuccess = ({ target: { result: database } }) => {
        const writing = database.transaction('values', 'readwrite')
        writing.objectStore('values').put('x'.repeat(${QUOTA}), 'ballast')
        writing.oncomplete = writing.onabort = ({ type }) => resolve(type === 'abort')
        database.close()
      }
    })`)
  expect(await isFull()).toBe(true)
  await app.send('online')
  await app.said('echo: online')

  await stack.relay.stop()
  await app.send('offline')
  await expectWarningOnLeaving(app)
  await stack.relay.start()
  await app.said('echo: offline')
  expect(await app.page.getByText('Keep this page open').count()).toBe(0)
  await app.page.reload()
  await app.said('echo: offline')
  expect(app.errors).toEqual([])
})

test('with its storage wiped, a page says so, delivers what it holds, and pairs again', async () => {
  const { stack, app, devtools, origin } = await phoneInTopic()
  await stack.relay.stop()
  await app.send('unsent')
  await devtools.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' })
  await app.page.getByText("This site's data was cleared").waitFor()
  await expectWarningOnLeaving(app)
  await stack.relay.start()
  await app.said('echo: unsent')

  await app.page.reload()
  await app.page.getByRole('heading', { name: 'Pair with Pharo Relay' }).waitFor()
  await pair(app, stack)
  await app.openTopic('Storage')
  await app.said('echo: unsent')
  expect(app.errors).toEqual([])
})
