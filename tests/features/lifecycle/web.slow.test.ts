import { mkdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App } from '../../web/app.ts'

let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>
let app: App

beforeAll(async () => {
  const codingAgents = [scripted, { ...scripted, name: 'tree', env: { SCRIPTED_FORKS: 'latest' } }]
  ;[stack, browser] = await Promise.all([startStack({ codingAgents }), launchShell()])
  app = await App.paired(browser, stack, 'Laptop')
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

async function choose(entry: string) {
  await app.button('Topic actions').click()
  await app.page.getByRole('menuitem', { name: entry }).click()
}

async function confirm(verb: string) {
  await app.page.getByRole('dialog').getByRole('button', { name: verb, exact: true }).click()
  await app.page.getByRole('dialog').waitFor({ state: 'detached' })
}

const titles = () => app.page.locator('.list-row-title').allTextContents()

test('the menu renames, moves, exports, resets, copies and deletes', async () => {
  const { page } = app
  await mkdir(join(stack.root, 'my project'))
  await app.createTopic('First')
  await app.send('hello')
  await app.status('Ready')
  await choose('Rename')
  await page.getByLabel('Title').fill('Zebra')
  await confirm('Rename')

  await choose('Set directory')
  await app.button('Browse').click()
  await page.getByRole('button', { name: 'Up from' }).click()
  await app.button('my project').waitFor()
  await app.button('my project').click()
  await confirm('Set directory')
  await app.transcript.getByText(join(stack.root, 'my project')).waitFor()

  await choose('Export')
  const [download] = await Promise.all([page.waitForEvent('download'), confirm('Download')])
  expect(download.suggestedFilename()).toBe('Zebra.md')
  expect(await readFile(await download.path(), 'utf8')).toContain('echo: hello')

  await choose('Reset')
  await confirm('Reset')
  await app.status('New')
  await choose('Copy')
  await page.getByLabel('Title').fill('Zulu')
  await confirm('Copy')
  await expect.poll(titles).toEqual(['Zulu', 'Zebra'])
  await app.button('Sort and filter').click()
  await page.getByRole('menuitemradio', { name: 'Sort by title' }).click()
  await expect.poll(titles).toEqual(['Zebra', 'Zulu'])
  await choose('Delete')
  await confirm('Delete')
  await expect.poll(titles).toEqual(['Zebra'])
})

test('a search result opens its topic at an item many pages back', async () => {
  const { page } = app
  const { topic } = await newTopic(await stack.client(), 'Haystack')
  const filler = (count) =>
    Array.from({ length: count }, (_, n) => ({
      say: 'hay '.repeat(200),
      messageId: `${count}/${n}`,
    }))
  await runTurn(topic, script(filler(10)))
  await runTurn(topic, script([{ stream: ['The <b>né', 'edle</b> is here.'] }]))
  await runTurn(topic, script(filler(200)))
  await page.getByRole('searchbox', { name: 'Search topics' }).fill('NEEDLE')
  await page.getByRole('link', { name: 'The <b>néedle</b> is here.' }).click()
  const found = page.locator('[data-found]', { hasText: 'is here.' })
  await expect.poll(async () => (await found.boundingBox())?.y).toSatisfy((y) => y > 0 && y < 300)
  expect(await accessibilityFaults(app)).toEqual([])
})

test('a fork is offered only where the agent can make one', async () => {
  const { topic } = await newTopic(await stack.client(), 'Trunk', { agent: 'tree' })
  await runTurn(topic, 'one')
  await runTurn(topic, 'two')
  await app.page.goto(stack.url)
  await app.page.locator('.list-row-title', { hasText: 'Trunk' }).click()
  await app.transcript.getByText('echo: two').waitFor()
  const fork = app.button('Fork from here')
  expect(await fork.count()).toBe(1)
  await fork.click()
  await confirm('Fork')
  await app.transcript.getByText('forked this topic from "Trunk"').waitFor()
  await app.transcript.getByText('echo: one').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])

  await choose('Change agent')
  await app.page.getByRole('dialog').getByLabel('Agent').selectOption('scripted')
  await confirm('Change agent')
  await fork.waitFor({ state: 'detached' })
})
