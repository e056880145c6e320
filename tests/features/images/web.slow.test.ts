import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { savedImage, testVm } from '../../support/pharo/vm.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { imageButton, openTab, panelOf } from '../../web/pharo-app.ts'

let attached, saved, stack, browser, app: App

beforeAll(async () => {
  ;[attached, saved, stack, browser] = await Promise.all([
    startPharo(),
    savedImage(),
    // The stand-in opens no window, but the runner asks for a desktop.
    startStack({ codingAgents: [scripted], env: { DISPLAY: 'none' } }),
    launchShell(),
  ])
  await stack.cli('image', 'add', 'shop', '--path', saved.file, '--vm', await testVm())
  app = await App.paired(browser, stack, 'Phone', PHONE)
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(async () => {
  await Promise.all([browser?.close(), stack?.stop(), attached?.stop()])
  await saved?.remove()
})

const card = (name: string) => app.page.getByRole('article', { name })
const stateOf = (name: string) => expect.poll(() => card(name).getByRole('status').innerText())

async function choose(menu: string, item: string) {
  await app.button(menu).click()
  await app.page.getByRole('menuitem', { name: item, exact: true }).click()
}

async function createTopic(title: string, ownImage: string) {
  await app.page.goto(stack.url)
  await app.button('New topic').click()
  await app.page.getByLabel('Title').fill(title)
  await app.page.getByLabel('Agent').selectOption('scripted')
  // It is open already once an image has been chosen.
  if (await app.page.getByLabel('Packages').isHidden())
    await app.page.getByText('More options').click()
  await app.page.getByLabel('Image', { exact: true }).selectOption('shop')
  await app.page.getByLabel('Own copy of the image').selectOption(ownImage)
  await app.button('Create topic').click()
  await app.page.getByRole('heading', { name: title, level: 1 }).waitFor()
}

test('a phone starts, saves, restarts and stops an image', async () => {
  await choose('Menu', 'Images…')
  await stateOf('shop').toBe('Stopped')
  await app.button('Start').click()
  await stateOf('shop').toBe('Running')
  expect(await accessibilityFaults(app)).toEqual([])
  await app.button('Save').click()
  await app.page.getByText('Saved shop').waitFor()
  const client = await stack.client()
  const launch = () =>
    client.runners.value[0].images.find(({ name }) => name === 'shop').status.launch
  const before = await client.until(launch)
  await app.button('Restart').click()
  await expect.poll(launch).not.toBeOneOf([before, undefined])
  await app.button('Save and stop').click()
  await stateOf('shop').toBe('Stopped')
})

test('a topic shows the image that was chosen for it, and its panel starts that', async () => {
  await createTopic('Shared', 'no')
  await app.page
    .locator('header')
    .getByText(/· shop$/)
    .waitFor()
  await openTab(app, 'Sync')
  await panelOf(app).getByText('The image is stopped.').waitFor()
  await app.button('Start').click()
  await expect.poll(() => imageButton(app).textContent()).toMatch(/Image (running|restarted)/)
})
test('a topic gets its own copy, which can be stopped and opened on the desktop', async () => {
  await createTopic('Apart', 'yes')
  await app.page
    .locator('header')
    .getByText(/· own image$/)
    .waitFor()
  await choose('Topic actions', 'Image…')
  await app.button('Save and stop').click()
  await stateOf('Its own copy of shop').toBe('Stopped')
  await app.button('Open on the desktop').click()
  await stateOf('Its own copy of shop').toBe('Running')
  await app.page.goto(stack.url)
  await choose('Menu', 'Images…')
  await stateOf('Copy for Apart').toBe('Running')
})

test('a topic moves to another image, which can only be saved if it is attached', async () => {
  await stack.cli('image', 'add', 'desk', '--url', attached.url)
  await createTopic('Moving', 'no')
  await choose('Topic actions', 'Image…')
  await app.page.getByLabel('Another image').selectOption('desk')
  await app.button('Move the topic').click()
  await stateOf('desk').toBe('Running')
  expect(await card('desk').getByRole('button').allInnerTexts()).toEqual(['Save'])
})
