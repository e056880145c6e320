import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { browse, openTab, panelOf } from '../../web/pharo-app.ts'
import { smallTargets } from '../../web/touch-targets.ts'
import { shopTopic, tonel } from '../results/support.ts'

let pharo: TestImage
let stack
let browser
let app: App

beforeAll(async () => {
  pharo = await startImage()
  ;[stack, browser] = await Promise.all([
    startStack({ pharo, codingAgents: [scripted] }),
    launchShell(),
  ])
  const shop = await shopTopic(await stack.client(), 'Shop', { shop: 1, total: 2 })
  shop.write(tonel('Shop1', 'GiftCart1', 'Cart1', { wrap: '^ self total' }))
  await shop.importFiles()
  await pharo.compile('Cart1', 'tax\n\t^ 0', { protocol: 'taxes' })
  app = await App.paired(browser, stack, 'Phone', { ...PHONE, reducedMotion: 'reduce' })
  await app.openTopic('Shop')
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop()]))

const shows = (text: string) => panelOf(app).getByText(text).first().waitFor()
const rows = () =>
  expect.poll(() => panelOf(app).locator('.code-name > :first-child').allInnerTexts())
const editor = () => app.page.getByLabel('Method source')
const finder = () => app.page.getByLabel('Find a class, selector or package')

async function choose(item: string) {
  await app.button('Browser menu').click()
  await app.page.getByRole('menuitem', { name: item }).click()
}

async function audit() {
  expect(await accessibilityFaults(app)).toEqual([])
  expect(await smallTargets(app)).toEqual([])
}

test("the topic's package is first, and a search leads to senders and back", async () => {
  await openTab(app, 'Browse')
  await rows().toSatisfy((names: string[]) => names[0] === 'Shop1')
  await audit()
  await finder().fill('total')
  await shows('testTotal')
  await audit()
  await browse(app, 'total', 'Cart1>>total')
  await shows('^ 2')
  await audit()
  await app.button('Senders').click()
  await browse(app, 'GiftCart1>>wrap')
  await shows('^ self total')
  await app.button('Back to Senders of total').click()
  await shows('Cart1Test>>testTotal')
  await audit()
  for (const name of ['total', 'Implementors of total', 'Packages']) {
    await app.button(`Back to ${name}`).click()
  }
  expect(await finder().inputValue()).toBe('total')
})

test('a class shows its protocols and hierarchy, and Run tests only if it is a test', async () => {
  await finder().fill('cart1test')
  await browse(app, 'Cart1Test')
  await app.button('Run tests').waitFor()
  await choose('Find…')
  await finder().fill('giftcart')
  await browse(app, 'GiftCart1')
  await choose('Hierarchy')
  await rows().toSatisfy((names: string[]) => names.slice(-3).join() === 'Object,Cart1,GiftCart1')
  await audit()
  await browse(app, 'Cart1')
  await app.page.getByLabel('Protocol').selectOption('taxes')
  await rows().toEqual(['tax'])
  expect(await app.button('Run tests').count()).toBe(0)
  await audit()
})

test('an edit outlasts leaving it, and overwrites a newer version only when told to', async () => {
  await browse(app, 'tax')
  await app.button('Edit').click()
  await editor().fill('^ 7')
  await app.button('Accept').click()
  await shows('Begin the method with its selector')
  await editor().fill('tax\n\t^ 7')
  await app.button('Back to Cart1').click()
  await pharo.compile('Cart1', 'tax\n\t^ 5', { protocol: 'taxes' })
  await browse(app, 'tax')
  await shows('^ 5')
  expect(await editor().inputValue()).toBe('tax\n\t^ 7')
  await editor().press('Control+s')
  await shows('Look at the new version first')
  await audit()
  await app.button('Overwrite it').click()
  await app.button('Senders').waitFor()
  await shows('^ 7')
  expect(await pharo.source('Cart1>>tax')).toBe('tax\n\t^ 7')
})

test('a new method is accepted on the class side', async () => {
  await choose('New class-side method')
  await editor().fill('empty\n\t^ self new')
  await editor().press('Control+s')
  await panelOf(app).getByRole('heading', { name: 'empty' }).waitFor()
  expect(await pharo.source('Cart1 class>>empty')).toBe('empty\n\t^ self new')
})

test('a Playground result opens in the inspector', async () => {
  await openTab(app, 'Playground')
  await app.page.getByLabel('Smalltalk code').fill('3 @ 4')
  await app.button('Print it').click()
  await app.button('Inspect').click()
  const slots = app.page.getByRole('dialog', { name: 'Result' }).getByRole('listitem')
  await expect.poll(() => slots.allTextContents()).toEqual(['x3', 'y4'])
  await audit()
})
