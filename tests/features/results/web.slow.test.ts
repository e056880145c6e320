import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { rememberVm } from '../../../runner/image/remembered.ts'
import { launchShell } from '../../support/browser.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { hangingIn } from '../../support/pharo/scripts.ts'
import { testVm } from '../../support/pharo/vm.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { loadCounter, openTab } from '../../web/pharo-app.ts'

let pharo
let stack
let browser
let app: App
let file: string

beforeAll(async () => {
  pharo = await startPharo()
  loadCounter(pharo, 'Counter')
  stack = await startStack({ pharo, codingAgents: [scripted] })
  browser = await launchShell()
  const { topic, dir } = await newTopic(await stack.client(), 'Counting', { packages: ['Counter'] })
  await topic.control('sync', { direction: 'export' })
  file = join(dir, 'src/Counter/Counter.class.st')
  app = await App.paired(browser, stack, 'Phone', PHONE)
  await app.openTopic('Counting')
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop()]))

const results = () => app.page.getByRole('region', { name: 'Test results' })

test('results on old code say so, and one button imports and runs again', async () => {
  await writeFile(file, (await readFile(file, 'utf8')).replace('count + 1', 'count + 2'))
  await openTab(app, 'Playground')
  await app.page.getByLabel('Smalltalk code').fill('3 + 4')
  await app.button('Print it').click()
  const printed = app.page.getByRole('status', { name: 'Result' })
  await printed.getByText('Not imported: Counter>>increment.').waitFor()

  pharo.testOutcome = (name) => (name.endsWith('testCount') ? { kind: 'skipped' } : undefined)
  await openTab(app, 'Browse')
  await app.button("Run the topic's tests").click()
  await results().getByText('Not imported: Counter>>increment.').waitFor()
  expect(await results().getByRole('status').innerText()).toMatch(/^Stale.*1 skipped/)
  expect(await results().getAttribute('data-outcome')).toBe('warning')
  expect(await accessibilityFaults(app)).toEqual([])
  await app.button('Import and run again').click()
  await results().getByText('1 of 1 test passed', { exact: true }).waitFor()
  expect(await results().getAttribute('data-outcome')).toBe('success')
  expect(pharo.source('Counter>>increment')).toContain('count + 2')
})

test('an error shows its stack or a caret, and the @ passes a stack on', async () => {
  const variables = [{ name: 'step', text: '0' }]
  const frame = { class: 'Counter', selector: 'increment', line: 2, expression: 'count / step' }
  const caller = { class: 'CounterTest', selector: 'testCount', line: 3, expression: 'c increment' }
  const report = { stack: [{ ...frame, receiver: 'a Counter(count: 1)', variables }, caller] }
  const syntax = { line: 1, column: 5, before: '3 + ', after: '.' }
  pharo.onEvaluate = (source) => ({
    error: 'Oops',
    report: source === '3 + .' ? { syntax } : report,
  })
  await openTab(app, 'Playground')
  const printed = app.page.getByRole('status', { name: 'Result' })
  await app.page.getByLabel('Smalltalk code').fill('3 + .')
  await app.button('Print it').click()
  await printed.getByText('Line 1, column 5').waitFor()
  expect(await printed.locator('pre').last().textContent()).toContain('3 + .\n    ^')
  await app.page.getByLabel('Smalltalk code').fill('Counter new increment')
  await app.button('Print it').click()
  await printed.getByText('Counter>>increment').click()
  await printed.getByText('step = 0').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])

  pharo.testOutcome = (name) =>
    name.endsWith('testCount') ? { kind: 'error', message: 'ZeroDivide', report } : undefined
  await openTab(app, 'Browse')
  await app.button("Run the topic's tests").click()
  await results().getByText('Where').click()
  await results().getByText('count / step').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  await app.button('Add @CounterTest>>testCount').click()
  await expect
    .poll(() => app.composer.inputValue())
    .toContain('Error: ZeroDivide\n  0 Counter>>increment, line 2: count / step')
  pharo.testOutcome = () => undefined
  await openTab(app, 'Browse')
})

test('a clean run says that it needs a VM, and then where it ran', async () => {
  await app.button('Run in a clean copy').click()
  await results().getByText('needs a Pharo VM').waitFor()
  pharo.hasFiles = true
  pharo.save()
  await rememberVm(join(stack.home, 'runner'), await testVm())
  await app.button('Run in a clean copy').click()
  await results().getByText('in a clean copy of the image').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
})

test('Stop ends the run in the image', async () => {
  pharo.testOutcome = () => ({ kind: 'hangs' })
  await app.button("Run the topic's tests").click()
  await expect.poll(() => hangingIn(pharo).size, { timeout: 10_000 }).toBe(1)
  await app.page.getByRole('region', { name: 'Test run' }).getByRole('button').click()
  await results().getByText('The tests were stopped.').waitFor()
  expect(hangingIn(pharo).size).toBe(0)
})
