import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { type Pharo, startPharo } from '../../support/pharo/index.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App } from '../../web/app.ts'
import { browse, loadCounter, openTab, panelOf } from '../../web/pharo-app.ts'

const FILE = 'src/Counter/Counter.class.st'

/** A file that changes in a turn with no such tool call is not taken for the agent's work. */
const SHELL = { tool: { kind: 'execute', status: 'completed' } }

let pharo: Pharo
let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>
let app: App
let dir: string

beforeAll(async () => {
  pharo = await startPharo()
  loadCounter(pharo, 'Counter')
  loadCounter(pharo, 'Tally')
  pharo.save()
  ;[stack, browser] = await Promise.all([
    startStack({ pharo, codingAgents: [scripted] }),
    launchShell(),
  ])
  app = await App.paired(browser, stack, 'Laptop')
  const id = await app.createTopic('Counting', 'scripted', 'Counter')
  dir = JSON.parse((await stack.cli('topic', 'show', id, '--json')).stdout).dir
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop()]))

const fileText = () => readFile(join(dir, FILE), 'utf8')
const group = (name: string) => panelOf(app).getByRole('region', { name })
const inSync = () => panelOf(app).getByRole('heading', { name: 'In sync' }).waitFor()

/** Resolves with the card that shows the turn's changes. */
async function agentReplaces(from: string, to: string) {
  await app.send(script([SHELL, { write: FILE, text: (await fileText()).replace(from, to) }]))
  const card = app.page.locator('[data-kind="changes"]', { hasText: to })
  await card.waitFor()
  return card
}

test("a first export writes the topic's packages", async () => {
  await openTab(app, 'Sync')
  await app.button('Export to files').click()
  await inSync()
  expect(await fileText()).toContain('count := count + 1')
})

test("a human's edit is asked about and exported, and the agent is told", async () => {
  await app.send('hello')
  await app.said('echo: hello')
  await app.status('Ready')
  pharo.compile('Counter', 'increment\n\n\tcount := count + 2')
  const question = app.approval('Export')
  await question.locator('[data-change="added"]', { hasText: 'count + 2' }).waitFor()
  await group('Changed in the image').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  expect(await fileText()).not.toContain('count + 2')
  await question.getByRole('button', { name: 'Export', exact: true }).click()
  await inSync()
  expect(await fileText()).toContain('count + 2')

  await app.send(script([{ blocks: 'blocks.json' }, { say: 'noted' }]))
  await app.said('noted')
  expect(await readFile(join(dir, 'blocks.json'), 'utf8')).toMatch(/exported.*Counter>>increment/)
})

test("an agent's edit is imported, and then the tests pass", async () => {
  pharo.testOutcome = () =>
    pharo.source('Counter>>count').includes('ifNil:') ? undefined : { kind: 'error' }
  await agentReplaces('^ count', '^ count ifNil: [ 0 ]')
  await group('Changed in the files').getByText('Counter>>count').waitFor()
  await app.button('Import to image').click()
  await inSync()
  await openTab(app, 'Browse')
  await browse(app, 'Counter', 'CounterTest')
  await app.button('Run tests').click()
  await panelOf(app).getByText('2 of 2 tests passed').waitFor()
})

test('a conflict changes neither side until the user decides it', async () => {
  await agentReplaces('count + 2', 'count + 30')
  pharo.compile('Counter', 'increment\n\n\tcount := count + 400')
  await app.transcript.getByText('conflict over Counter>>increment').waitFor()
  await openTab(app, 'Sync')
  await group('Conflicts').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  for (const name of ['Import to image', 'Export to files']) {
    expect(await app.button(name).isDisabled()).toBe(true)
  }
  expect(await fileText()).toContain('count + 30')
  await app.page.getByLabel('Keep image').check()
  await app.button('Export to files').click()
  await inSync()
  expect(await fileText()).toContain('count + 400')
  expect(pharo.source('Counter>>increment')).toContain('count + 400')
})

test("a turn's changes can be undone", async () => {
  const before = await fileText()
  const card = await agentReplaces('count + 400', 'count - 5')
  await group('Changed in the files').waitFor()
  await card.getByRole('button', { name: 'Undo' }).click()
  await app.transcript.getByText('Undone', { exact: true }).waitFor()
  await inSync()
  expect(await fileText()).toBe(before)
})

test('work that a restarted image lost is restored from the files', async () => {
  await pharo.restart()
  await group('Lost by the image').waitFor()
  await app.button('Restore to image').click()
  await inSync()
  expect(pharo.source('Counter>>increment')).toContain('count + 400')
})

test('a package that changed outside the patterns can be adopted', async () => {
  await expect.poll(() => pharo.isWatched).toBe(true)
  pharo.compile('Tally', 'reset\n\n\tcount := 0')
  await app.button('Adopt Tally').click()
  await group('Changed outside this topic').waitFor({ state: 'detached' })
  await expect.poll(() => panelOf(app).getByLabel('Packages').inputValue()).toBe('Counter, Tally')
})

test('a conflict marker pauses the sync, and the panel says why', async () => {
  await writeFile(join(dir, FILE), `<<<<<<< HEAD\n${await fileText()}=======\n>>>>>>> other\n`)
  await app.button('Compare again').click()
  await panelOf(app)
    .getByText(/Sync is paused.*Counter\.class\.st/)
    .waitFor()
  expect(await app.button('Export to files').isDisabled()).toBe(true)
})
