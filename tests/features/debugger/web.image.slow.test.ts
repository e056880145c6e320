// The debugger in Chromium at a phone's size.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import type { App } from '../../web/app.ts'
import { openTab } from '../../web/pharo-app.ts'
import { audit, debugTab, FILES, openShop } from './app.ts'

let shop: Awaited<ReturnType<typeof openShop>>
let phone: App
let tab: ReturnType<typeof debugTab>

beforeAll(async () => {
  shop = await openShop()
  phone = shop.phone
  tab = debugTab(phone)
})
afterEach(() => expect(phone.errors.splice(0)).toEqual([]))
afterAll(() => shop?.stop())

const tap = (button: string) => phone.button(button).tap()

test('the tab follows a step from elsewhere, and says what became of a debugger', async () => {
  const test = { className: 'CartTest', selector: 'testAverage' }
  await shop.topic.control('debugTest', test)
  await tab.banner.tap()
  await tab.at('lenght')
  await shop.step('restart')
  await tab.at('sum')
  await tap('Drop')
  await tab.outcome.getByText('Dropped.').waitFor()

  await tap('Run it again')
  await tab.at('lenght')
  await tap('Back to the debuggers')
  const rows = phone.page.getByRole('list', { name: 'Debuggers' }).locator('.status-label')
  expect(await rows.allInnerTexts()).toEqual(['Suspended', 'Dropped'])
  await shop.pharo.save()
  await shop.pharo.restart()
  await expect.poll(() => rows.allInnerTexts()).toEqual(['Lost', 'Dropped'])
})

test('a failed test is debugged, mended and passes, and its file has that one change', async () => {
  await openTab(phone, 'Browse')
  await tap("Run the topic's tests")
  await phone.page.getByText('0 of 1 test passed').waitFor()
  await tap('Debug')
  await tab.frame('Cart>>average').tap()
  await tab.at('lenght')
  expect(await tab.variable('sum').innerText()).toMatch(/90/)

  await tab.variable('prices').tap()
  const slots = phone.page.getByRole('list', { name: 'Slots' }).locator('code')
  await expect.poll(() => slots.allInnerTexts()).toEqual(['10', '20', '60'])
  await phone.page.getByLabel('Evaluate in this frame').fill('sum / prices size')
  await phone.page.keyboard.press('Enter')
  await phone.page.getByRole('status', { name: 'Result' }).getByText('30').waitFor()
  await tab.at('lenght')
  await audit(phone, 'variable')

  await tap('Edit')
  await tab.editor.fill((await tab.editor.inputValue()).replace('lenght', 'size'))
  await tap('Accept and restart')
  await tab.at('sum')
  expect(await tab.variable('sum').innerText()).toMatch(/nil/)

  await tap('Answer')
  await tap('Export')
  await expect
    .poll(() => shop.read('Cart.class.st'))
    .toBe(FILES['Cart.class.st'].replace('lenght', 'size'))
  await tab.banner.tap()
  await tap('Resume')
  await tab.pass.waitFor()
  expect(await shop.read('CartTest.class.st')).toBe(FILES['CartTest.class.st'])
})
