// The debugger in Chromium at a phone's size, on Pharo's own processes.
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { App, PHONE } from '../../web/app.ts'
import { openTab } from '../../web/pharo-app.ts'
import { tonel } from '../results/support.ts'
import { audit, debugTab } from './app.ts'

const FILES = {
  'package.st': "Package { #name : 'Shop' }\n",
  ...tonel(
    'Shop',
    'Cart',
    'Object',
    {
      average: '| sum |\n\tsum := prices sum.\n\t^ sum / prices lenght',
      'prices: numbers': 'prices := numbers',
      'times: factor': '"Größe 😀 <b>"\n\t| first |\n\tfirst := prices first.\n\t^ first * factor',
    },
    "\n\t#instVars : [\n\t\t'prices'\n\t],",
  ),
  ...tonel('Shop', 'CartTest', 'TestCase', {
    testAverage: 'self assert: (Cart new prices: #(10 20 60)) average equals: 30',
  }),
}

let pharo: TestImage
let stack
let browser
let topic
let folder: string
let phone: App
let tab: ReturnType<typeof debugTab>

beforeAll(async () => {
  pharo = await startImage()
  stack = await startStack({ pharo, codingAgents: [scripted] })
  const created = await newTopic(await stack.client(), 'Shop')
  topic = created.topic
  folder = join(created.dir, 'src/Shop')
  await mkdir(folder, { recursive: true })
  for (const name in FILES) await writeFile(join(folder, name), FILES[name])
  await topic.control('sync', { direction: 'import' })
  browser = await launchShell()
  const viewport = { width: 360, height: 740 }
  phone = await App.paired(browser, stack, 'Phone', { ...PHONE, viewport })
  tab = debugTab(phone)
  await phone.openTopic('Shop')
})
afterEach(() => expect(phone.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop()]))

const tap = (button: string) => phone.button(button).tap()
const dialog = () => phone.page.getByRole('dialog')
const editor = () => dialog().getByRole('textbox')
const cartFile = () => readFile(join(folder, 'Cart.class.st'), 'utf8')
const newest = () => topic.head.value.debuggers.at(-1)

async function debugCode(code: string) {
  await openTab(phone, 'Playground')
  await phone.page.getByLabel('Smalltalk code').fill(code)
  await tap('Print it')
  await tap('Debug')
}

test('a failed test is debugged, mended and passes, and its file has that one change', async () => {
  await openTab(phone, 'Browse')
  await tap("Run the topic's tests")
  await phone.page.getByText('0 of 1 test passed').waitFor()
  await audit(phone, 'failed-test')
  await tap('Debug')
  await tab.frame('Cart>>average').tap()
  await tab.at('lenght')
  expect(await tab.variable('sum').innerText()).toMatch(/90/)
  await audit(phone, 'debugger')

  await tab.variable('prices').tap()
  const slots = phone.page.getByRole('list', { name: 'Slots' }).locator('code')
  await expect.poll(() => slots.allInnerTexts()).toEqual(['10', '20', '60'])
  await phone.page.getByLabel('Evaluate in this frame').fill('sum / prices size')
  await phone.page.keyboard.press('Enter')
  await phone.page.getByRole('status', { name: 'Result' }).getByText('30').waitFor()
  await tab.at('lenght')
  await audit(phone, 'variable')

  await tap('Edit')
  const source = await editor().inputValue()
  await editor().fill(source.replace('lenght', 'size )'))
  await tap('Accept and restart')
  await dialog().getByRole('alert').waitFor()
  await audit(phone, 'mend')
  await editor().fill(source.replace('lenght', 'size'))
  await tap('Accept and restart')
  await tab.at('sum')
  expect(await tab.variable('sum').innerText()).toMatch(/nil/)

  await tap('Resume')
  await tab.outcome.locator('[data-tone="success"]').waitFor()
  await audit(phone, 'passed')
  await expect.poll(cartFile).toBe(FILES['Cart.class.st'].replace('lenght', 'size'))
  expect(await readFile(join(folder, 'CartTest.class.st'), 'utf8')).toBe(FILES['CartTest.class.st'])
})

test('a breakpoint with a condition stops, and the steps follow the marked expression', async () => {
  await debugCode('(Cart new prices: #()) times: 2')
  await tab.frame('Cart>>times:').tap()
  await tab.at('first')
  await tap('Breakpoint')
  await dialog().getByLabel('^ first * factor').check()
  await dialog().getByLabel('Condition').fill('factor > 2')
  await audit(phone, 'breakpoint')
  await tap('Set the breakpoint')
  await tap('Drop')
  await tab.outcome.getByText('Dropped.').waitFor()

  await debugCode('#(2 3) collect: [ :each | (Cart new prices: #(7)) times: each ]')
  await tab.at('* factor')
  expect(await tab.variable('factor').innerText()).toMatch(/3/)
  await tap('Restart')
  await tab.at('first')
  await tap('Into')
  await tab.frame('SequenceableCollection>>first').waitFor()
  await tap('Return a value')
  await dialog().getByLabel('Expression').fill('100')
  await tap('Return')
  await tab.frame('SequenceableCollection>>first').waitFor({ state: 'detached' })

  await tap('Back to the debuggers')
  await phone.page.getByText('if factor > 2').waitFor()
  await audit(phone, 'list')
  await tap('Remove the breakpoint on line 5 of Cart>>times:')
  await phone.page.getByText('None is set.').waitFor()
  await phone.page.getByRole('button', { name: /Suspended/ }).tap()
  await tap('Resume')
  await tab.outcome.getByText('#(14 300)').waitFor()
})

test("an agent's failure leads to its debugger, which follows the steps of others", async () => {
  await tap('Close the panel')
  const code = '| n | n := 3 + 4. self halt. n := n * 2. n squared'
  await runTurn(topic, script([{ mcp: 'pharo_eval', input: { code } }]))
  await phone.page.getByRole('button', { name: /^Suspended/ }).waitFor()
  await audit(phone, 'chat')
  await phone.transcript.getByRole('button', { name: 'Debug', exact: true }).tap()
  await tab.at('halt')
  await topic.control('debugStep', { id: newest().id, action: 'over' })
  await tab.at('* 2')
  await tap('Over')
  await expect.poll(() => phone.page.locator('mark').innerText()).not.toBe('* 2')
  await topic.control('debugStep', { id: newest().id, action: 'resume' })
  await tab.outcome.getByText('196').waitFor()
})

test('an edit outlives a step by someone else, and the loss of the image is told', async () => {
  await debugCode('(Cart new prices: #()) times: 2')
  await tab.frame('Cart>>times:').tap()
  await tab.at('first')
  await tap('Edit')
  await editor().fill('times: factor\n\t^ 0')
  await topic.control('debugStep', { id: newest().id, action: 'restart' })
  await tap('Accept and restart')
  await dialog().getByRole('alert').waitFor()
  expect(await pharo.source('Cart>>times:')).toContain('first * factor')
  await tap('Close')
  await tab.frame('Cart>>times:').tap()
  await tab.at('first')
  await tap('Edit')
  expect(await editor().inputValue()).toBe('times: factor\n\t^ 0')
  await tap('Discard')
  expect(await editor().inputValue()).toContain('first * factor')
  await tap('Close')

  await pharo.restart()
  await phone.page.getByRole('status').getByText('Lost', { exact: true }).waitFor()
  expect(await phone.button('Resume').count()).toBe(0)
})
