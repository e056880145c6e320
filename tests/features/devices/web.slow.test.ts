import decodeQR from 'qr/decode.js'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'

let stack
let browser

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ runner: false }), launchShell()])
})
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

/** Reads the code from its drawn shape, as a camera would. */
async function scan({ page }: App) {
  const size = 260
  const data = await page.getByRole('img', { name: 'QR code' }).evaluate((svg, size) => {
    const context = new OffscreenCanvas(size, size).getContext('2d')
    const scale = size / svg.viewBox.baseVal.width
    context.fillStyle = '#fff'
    context.fillRect(0, 0, size, size)
    context.fillStyle = '#000'
    context.scale(scale, scale)
    context.fill(new Path2D(svg.firstChild.getAttribute('d')))
    return context.getImageData(0, 0, size, size).data.join()
  }, size)
  return decodeQR({ width: size, height: size, data: Uint8Array.from(data.split(',')) })
}

test('a phone invites a browser by QR code, renames it and revokes it', async () => {
  const phone = await App.paired(browser, stack, 'Phone', PHONE)
  await phone.button('Menu').click()
  await phone.page.getByRole('menuitem', { name: 'Devices' }).click()
  await phone.button('Add a device').click()
  const link = await scan(phone)
  expect(await accessibilityFaults(phone)).toEqual([])

  // Opening the link without a tap does not use it up.
  const laptop = await App.open(browser, link)
  await laptop.button('Pair this device').waitFor()
  await laptop.page.goto('about:blank')
  await laptop.page.goto(link)
  await laptop.page.getByLabel('Device name').fill('Laptop')
  await laptop.button('Pair this device').click()
  await laptop.page.getByText(/^Connected/).waitFor()
  await phone.page.keyboard.press('Escape')

  await phone.button('Rename Laptop').click()
  await phone.page.getByLabel('Device name').fill('<b>Old</b> laptop')
  await phone.button('Rename').click()
  await phone.button('Revoke <b>Old</b> laptop').waitFor()
  expect(await accessibilityFaults(phone)).toEqual([])
  await phone.button('Revoke <b>Old</b> laptop').click()
  await phone.button('Revoke').click()
  await phone.button('Revoke <b>Old</b> laptop').waitFor({ state: 'detached' })
  await laptop.page.getByText('This device was removed from the workspace').waitFor()
  await laptop.page.reload()
  await laptop.page.getByText('This device was removed from the workspace').waitFor()
  expect([...phone.errors, ...laptop.errors]).toEqual([])
})
