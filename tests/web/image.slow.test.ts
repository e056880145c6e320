import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { PNG } from 'pngjs'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../support/browser.ts'
import { type Pharo, startPharo } from '../support/pharo/index.ts'
import { scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { accessibilityFaults } from './accessibility.ts'
import { App, PHONE } from './app.ts'
import { browse, imageButton, loadCounter, openTab, panelOf } from './pharo-app.ts'

let pharo: Pharo
let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>
let app: App
let phone: App

beforeAll(async () => {
  pharo = await startPharo()
  loadCounter(pharo, 'Counter')
  for (let n = 0; n < 5000; n++) pharo.defineClass(`Part${n}`, { package: 'Parts' })
  pharo.save()
  ;[stack, browser] = await Promise.all([
    startStack({ pharo, codingAgents: [scripted] }),
    launchShell(),
  ])
  app = await App.paired(browser, stack, 'Laptop')
  phone = await App.paired(browser, stack, 'Phone', PHONE)
  await app.createTopic('Counting', 'scripted', 'Counter')
  await phone.openTopic('Counting')
})
afterEach(() => expect([...app.errors.splice(0), ...phone.errors.splice(0)]).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop()]))

const draftOf = (device: App) =>
  expect.poll(() => device.page.locator('.composer textarea').inputValue())

test('@ completes a class and then a method, by keyboard', async () => {
  const option = (name: string) => app.page.getByRole('option', { name, exact: true })
  await app.composer.pressSequentially('Explain @Coun')
  await option('@CounterTest').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  await app.composer.press('ArrowDown')
  expect(await option('@CounterTest').getAttribute('aria-selected')).toBe('true')
  await app.composer.press('ArrowUp')
  await app.composer.press('Tab')
  await option('@Counter>> Methods').click()
  await option('@Counter>>count').waitFor()
  await app.composer.pressSequentially('inc')
  await option('@Counter>>increment').waitFor()
  await app.composer.press('Enter')
  await draftOf(app).toBe('Explain @Counter>>increment ')

  await app.composer.pressSequentially('and @Coun')
  await option('@Counter').waitFor()
  await app.composer.press('Escape')
  await app.composer.press('Enter')
  await app.said('echo: Explain @Counter>>increment and @Coun')
})

test('"Ask agent" reaches each open composer once, and not again on reload', async () => {
  await expect.poll(() => pharo.isWatched).toBe(true)
  await app.composer.fill('Why')
  pharo.ask('@Counter>>count')
  await draftOf(app).toBe('Why @Counter>>count ')
  await draftOf(phone).toBe('@Counter>>count ')
  await app.page.reload()
  await imageButton(app).getByText('Image running').waitFor()
  pharo.ask('@CounterTest')
  await draftOf(app).toBe('Why @Counter>>count @CounterTest ')
  await draftOf(phone).toBe('@Counter>>count @CounterTest ')
  await Promise.all([app.composer.fill(''), phone.composer.fill('')])
})

test('on a phone, back goes up a level and a tapped method becomes a mention', async () => {
  await openTab(phone, 'Playground')
  await openTab(phone, 'Browse')
  await browse(phone, 'Counter', 'Counter', 'startingAt:')
  await panelOf(phone).getByText('self new setCount: aNumber').waitFor()
  expect(await accessibilityFaults(phone)).toEqual([])
  for (const row of ['startingAt:', 'CounterTest', 'Parts']) {
    await phone.page.evaluate(() => history.back())
    await panelOf(phone).getByRole('listitem').getByText(row, { exact: true }).waitFor()
  }
  await phone.page.evaluate(() => history.back())
  await panelOf(phone).waitFor({ state: 'detached' })

  await imageButton(phone).tap()
  await browse(phone, 'Counter', 'Counter', 'startingAt:')
  await phone.button('Add to the message').tap()
  await panelOf(phone).waitFor({ state: 'detached' })
  await draftOf(phone).toBe('@Counter class>>startingAt: ')
  await phone.composer.fill('')
})

test('a list of thousands renders a screenful, filters, and its rows drag into the composer', async () => {
  await openTab(app, 'Browse')
  await browse(app, 'Parts')
  const rows = panelOf(app).getByRole('list', { name: 'classes' }).getByRole('listitem')
  expect(await rows.first().getAttribute('aria-setsize')).toBe('5000')
  expect(await rows.count()).toBeLessThan(100)
  await rows.first().hover()
  await app.page.mouse.wheel(0, 1e6)
  await expect.poll(() => rows.last().getAttribute('aria-posinset')).toBe('5000')

  await app.page.getByLabel('Filter classes').fill('4321')
  await expect.poll(() => rows.allInnerTexts()).toEqual(['Part4321'])
  await app.composer.fill('Look at')
  await rows.first().dragTo(app.composer)
  await draftOf(app).toBe('Look at @Part4321 ')
  await app.composer.fill('')
})

test("a package's test run lists each failure", async () => {
  pharo.testOutcome = (name) =>
    name.endsWith('testCount') ? { kind: 'failure', message: 'Got 1 instead of 2.' } : undefined
  await app.button('Back to Packages').click()
  await browse(app, 'Counter')
  await app.button('Run tests').click()
  const results = app.page.getByRole('region', { name: 'Test results' })
  await results.getByText('1 of 2 tests passed').waitFor()
  expect(await results.getByRole('listitem').innerText()).toMatch(/testCount\s+Failed: Got 1/)
  expect(await accessibilityFaults(app)).toEqual([])
  await results.getByRole('button', { name: 'Add @CounterTest>>testCount' }).click()
  await draftOf(app).toBe('@CounterTest>>testCount\n```text\nFailed: Got 1 instead of 2.\n```\n ')
})

test('the playground prints the selection or all, and survives a reload', async () => {
  await openTab(app, 'Playground')
  const editor = app.page.getByLabel('Smalltalk code')
  const result = app.page.getByRole('status', { name: 'Result' })
  await editor.fill('1/0')
  await app.button('Print it').click()
  await result.getByText('ZeroDivide').waitFor()
  await editor.fill('1/0.\n6 * 7')
  await editor.press('Shift+Home')
  await editor.press('Control+p')
  await result.getByText('42').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  await app.page.reload()
  expect(await editor.inputValue()).toBe('1/0.\n6 * 7')
})

test('a region dragged by touch is saved and mentioned, and so is the whole screen', async () => {
  const sizeOfMentioned = async () => {
    await draftOf(phone).toMatch(/^@sc-\d{8}-\d{3}\.png $/)
    const name = (await phone.composer.inputValue()).trim().slice(1)
    await phone.composer.fill('')
    const { width, height } = PNG.sync.read(await readFile(join(stack.root, 'screenshots', name)))
    return { width, height }
  }
  await openTab(phone, 'Screen')
  await phone.button('Capture the screen').tap()
  const picture = phone.page.getByAltText('The Pharo world')
  await picture.evaluate((image: HTMLImageElement) => image.decode())
  const box = await picture.boundingBox()
  const touch = await phone.page.context().newCDPSession(phone.page)
  const at = (part: number) => [{ x: box.x + box.width * part, y: box.y + box.height * part }]
  await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0.75) })
  await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(0.25) })
  await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] })
  await phone.button('Add the region').click()
  expect(await sizeOfMentioned()).toEqual({ width: 320, height: 200 })

  await openTab(phone, 'Screen')
  await phone.button('Retake').click()
  await phone.button('Add the whole screen').click()
  expect(await sizeOfMentioned()).toEqual(pharo.screen)
})

test('every device follows the image as it freezes, quits, comes back and is replaced', async () => {
  const bothShow = (label: string) =>
    Promise.all([app, phone].map((each) => imageButton(each).getByText(label).waitFor()))
  pharo.freeze()
  await bothShow('Image frozen')
  await phone.page.getByText('The image does not answer').waitFor()
  await pharo.quit()
  await bothShow('No image')
  expect(await app.button('Print it').isDisabled()).toBe(true)
  pharo.packageFails = true
  await pharo.restart()
  await bothShow('Image restarted')
  await panelOf(app).getByText('Our Smalltalk package is not loaded').waitFor()

  await pharo.restart({ path: join(pharo.dir, 'Other.image') })
  await bothShow('Other image')
  await phone.button('Use this image').tap()
  await bothShow('Image restarted')
  expect(await app.button('Print it').isDisabled()).toBe(false)
})

test('controls are disabled, with the reason, while the runner is offline', async () => {
  await stack.runner.stop()
  await panelOf(app).getByText('The runner is offline').waitFor()
  expect(await app.button('Print it').isDisabled()).toBe(true)
  expect(await app.button('Print it').getAttribute('title')).toContain('runner is offline')
})
