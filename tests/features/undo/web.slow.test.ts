import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, DESKTOP, PHONE } from '../../web/app.ts'
import { openTab, panelOf } from '../../web/pharo-app.ts'
import { useStack } from './support.ts'

const world = useStack()
let browser: Awaited<ReturnType<typeof launchShell>>
let app: App
let shop

beforeAll(async () => {
  browser = await launchShell()
  shop = await world.shop()
  app = await App.paired(browser, world.stack, 'Laptop')
  await app.openTopic(shop.info.title)
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => browser?.close())

const card = () => app.page.locator('[data-kind="changes"]').last()
const press = (name: string, within = card()) =>
  within.getByRole('button', { name, exact: true }).click()

/** Checks what is on screen, and with SCREENSHOTS set saves it in each size and theme. */
async function look(name: string) {
  expect(await accessibilityFaults(app)).toEqual([])
  const folder = process.env.SCREENSHOTS
  if (!folder) return
  mkdirSync(folder, { recursive: true })
  for (const { viewport } of [PHONE, DESKTOP]) {
    await app.page.setViewportSize(viewport)
    for (const colorScheme of ['dark', 'light'] as const) {
      await app.page.emulateMedia({ colorScheme })
      const path = join(folder, `${name}-${viewport.width}-${colorScheme}.png`)
      await app.page.screenshot({ path, animations: 'disabled' })
    }
  }
}

test('the card marks what is not loaded, and imports it', async () => {
  await shop.turn(() => {
    shop.edit({ a: '^ 1' })
    shop.write('logo.png', Buffer.from([1, 0, 2]))
  })
  const mark = card().getByText(`Not loaded in the image: ${shop.name}>>a`)
  await mark.waitFor()
  await card().getByText('Changed 1 definition and 1 file').waitFor()
  await look('not-loaded')
  await press('Import')
  await mark.waitFor({ state: 'detached' })
  expect((await shop.inImage()).a).toBe('^ 1')
})

test('a turn is undone and redone from its card', async () => {
  await press('Undo')
  await card().getByText('Undone', { exact: true }).click()
  expect([(await shop.inImage()).a, shop.read('logo.png')]).toEqual(['^ 0', undefined])
  await press('Redo')
  await card().getByRole('button', { name: 'Undo', exact: true }).waitFor()
  expect((await shop.inImage()).a).toBe('^ 1')
})

test('an undo shows what may be another topic’s, and takes only what is ticked', async () => {
  const other = await shop.join({ dir: shop.dir })
  await shop.turn(async () => {
    shop.edit({ a: '^ 2' })
    await other.turn(() => other.edit({ b: '^ #theirs' }))
  })
  await card().getByText('Someone else may have changed').waitFor()
  await press('Undo')
  await card().getByLabel(`Undo ${shop.name}>>a too`).check()
  await look('questions')
  await press('Undo')
  await card().getByText(`Left unchanged: ${shop.name}>>b.`).waitFor()
  expect(shop.files()).toEqual({ a: '^ 1', b: '^ #theirs' })
})

test('the history shows what was overwritten, and restores it', async () => {
  await openTab(app, 'Sync')
  await press('History', panelOf(app))
  await panelOf(app)
    .getByRole('button', { name: `${shop.name}>>a in the files` })
    .first()
    .click()
  await panelOf(app).locator('.history-item', { hasText: '^ 2' }).scrollIntoViewIfNeeded()
  await look('history')
  await press('Restore', panelOf(app))
  await expect.poll(() => shop.files().a).toBe('^ 2')
  await panelOf(app).getByText('By restore, now').waitFor()
})
