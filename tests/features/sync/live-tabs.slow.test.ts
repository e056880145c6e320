import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchBrowser } from '../../support/browser.ts'
import { script } from '../../support/scripted-agent.ts'
import { runTurn } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, DESKTOP, PHONE } from '../../web/app.ts'
import { browse, openTab, panelOf } from '../../web/pharo-app.ts'
import { smallTargets } from '../../web/touch-targets.ts'
import { startWatching } from './watching.ts'

// The page is a second device here: all that changes is done by the test's own client, or by hand.
/** A file that changes in a turn with no such tool call is not taken for the agent's work. */
const SHELL = { tool: { kind: 'execute', status: 'completed' } }

let world
let browser
let app: App

beforeAll(async () => {
  ;[world, browser] = await Promise.all([startWatching(), launchBrowser()])
  app = await App.paired(browser, world.stack, 'Phone', { ...PHONE, reducedMotion: 'reduce' })
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), world?.stop()]))

const group = (name: string) => panelOf(app).getByRole('region', { name })
const inSync = () => panelOf(app).getByRole('heading', { name: 'In sync' })
const shows = (text: string) => panelOf(app).getByText(text).first().waitFor()

async function visit(title: string, tab?: string) {
  await app.page.goto(world.stack.url)
  await app.openTopic(title)
  if (tab) await openTab(app, tab)
}

async function audit(name: string) {
  expect.soft(await accessibilityFaults(app), name).toEqual([])
  expect.soft(await smallTargets(app), name).toEqual([])
  expect.soft(await app.page.evaluate('document.body.scrollWidth - innerWidth'), name).toBe(0)
  if (!process.env.SCREENSHOTS) return
  for (const [size, { viewport }] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await app.page.setViewportSize(viewport)
    for (const colorScheme of ['dark', 'light'] as const) {
      await app.page.emulateMedia({ colorScheme })
      const path = join(process.env.SCREENSHOTS, `${name}-${size}-${colorScheme}.png`)
      await app.page.screenshot({ path, animations: 'disabled' })
    }
  }
}

test('Sync, Review and Browse follow the image, the files, syncs and undos', async () => {
  const { home, name, tonel, type, open } = await world.project()
  const { topic, write } = await open('Following')
  await visit('Following', 'Sync')
  await inSync().waitFor()
  const rows = topic.items.value.length
  write({ a: '^ #edited', b: '^ 0' })
  await group('Changed in the files').getByText('#edited').waitFor()
  await topic.control('sync', { direction: 'import' })
  await inSync().waitFor()
  expect(topic.items.value).toHaveLength(rows)
  await type('b', '^ #typed')
  await group('Changed in the image').getByText("The image's version is by you.").waitFor()
  await topic.control('sync', { direction: 'export' })
  await inSync().waitFor()

  await openTab(app, 'Review')
  await shows('#typed')
  write({ a: '^ #again', b: '^ #typed' })
  await shows('#again')

  await openTab(app, 'Browse')
  await browse(app, home, name, 'a')
  await shows('#edited')
  await topic.control('sync', { direction: 'import' })
  await shows('#again')
  const text = tonel({ a: '^ #agent', b: '^ #typed' })
  await runTurn(topic, script([SHELL, { write: `src/${home}/${name}.class.st`, text }]))
  await topic.control('sync', { direction: 'import' })
  await shows('#agent')
  const { item } = topic.items.value.findLast(({ kind }) => kind === 'changes')
  await topic.control('undoChanges', { item })
  await shows('#again')
  await app.button(`Back to ${name}`).click()
  await type('brandNew', '^ 1')
  await shows('brandNew')
  await topic.control('sync', { direction: 'export' })
})

test('a conflict needs you in the list and the topic, and its button leads to it', async () => {
  const { type, open } = await world.project()
  const { write, files } = await open('Torn')
  write({ a: '^ #files', b: '^ #files' })
  await type('a', '^ #image')
  await type('b', '^ #image')
  await app.page.goto(world.stack.url)
  await app.page.getByRole('link', { name: /Torn.*Needs you.*2 conflicts/ }).waitFor()
  await audit('conflict-list')
  await app.openTopic('Torn')
  await app.status('Needs you')
  await audit('conflict-topic')
  await app.button('Resolve').click()
  await app.button('All from the image').click()
  await audit('conflict-sync')
  await app.button('Export to files').click()
  await inSync().waitFor()
  expect(files()).toEqual({ a: '^ #image', b: '^ #image' })
  await app.button('Close the panel').click()
  await app.status('Ready')
})

test("another topic's change is taken by its name, and Always export is seen and turned off", async () => {
  const { name, open } = await world.project()
  const [main, lab] = [await open('Main line'), await open('Try a Bag instead')]
  await visit('Main line', 'Sync')
  await inSync().waitFor()
  await main.topic.control('setAlwaysExport', { on: true })
  await shows('Always export is on')
  lab.write({ a: '^ #one', b: '^ #two' })
  await lab.topic.control('sync', { direction: 'import' })
  const card = group('Loaded for another folder').locator('.card', { hasText: `${name}>>a` })
  await card.waitFor()
  await audit('foreign')
  await card.getByRole('button', { name: 'Take from "Try a Bag instead"' }).click()
  await expect.poll(main.files).toEqual({ a: '^ #one', b: '^ 0' })
  await app.button('Turn off').click()
  await app.button('Turn off').waitFor({ state: 'detached' })
})

test('what an import could not load is shown', async () => {
  const { home, name, tonel, open } = await world.project()
  const { dir } = await open('Loading')
  const initialize = `\n{ #category : 'setup' }\n${name} class >> initialize [\n\t1 / 0\n]\n`
  const text = tonel({ a: '^ Nowhere new', b: '^ 0' }) + initialize
  writeFileSync(join(dir, 'src', home, `${name}.class.st`), text)
  await visit('Loading', 'Sync')
  await app.button('Import to image').click()
  await shows(`Failed: ${name} class>>initialize`)
  await shows('Undeclared: Nowhere')
  await audit('not-loaded')
})

test("Adopt keeps the folder's packages, and nothing is in sync with an image that has gone", async () => {
  const { home, open } = await world.project()
  const { topic } = await open('Adopting')
  await topic.control('setPackages', { packages: [] })
  await visit('Adopting', 'Sync')
  await world.image.defineClass('Stray', { package: 'Elsewhere', superclass: 'Object' })
  await app.button('Adopt Elsewhere').click()
  await expect.poll(() => topic.head.value.card.packages).toEqual([home, 'Elsewhere'])
  await app.button('Export to files').click()
  await inSync().waitFor()
  await world.image.quit()
  await shows('No image is running')
  expect(await inSync().count()).toBe(0)
})
