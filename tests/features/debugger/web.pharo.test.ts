// The steps, breakpoints and conflicts of the Debug tab, on Pharo's own processes.
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest'
import { script } from '../../support/scripted-agent.ts'
import { runTurn, textsOf } from '../../support/topics.ts'
import type { App } from '../../web/app.ts'
import { browse, openTab } from '../../web/pharo-app.ts'
import { audit, debugTab, openShop } from './app.ts'

let shop: Awaited<ReturnType<typeof openShop>>
let phone: App
let tab: ReturnType<typeof debugTab>

beforeAll(async () => {
  shop = await openShop()
  phone = shop.phone
  tab = debugTab(phone)
})
beforeEach(async () => {
  await phone.page.goto(shop.url)
})
afterEach(() => expect(phone.errors.splice(0)).toEqual([]))
afterAll(() => shop?.stop())

const tap = (button: string) => phone.button(button).tap()

async function debugCode(code: string) {
  await openTab(phone, 'Playground')
  await phone.page.getByLabel('Smalltalk code').fill(code)
  await tap('Print it')
  await tap('Debug')
}

test('a pass on a method that is only in the image says so, until it is exported', async () => {
  await openTab(phone, 'Browse')
  await tap("Run the topic's tests")
  await tap('Debug')
  await tab.at('lenght')
  await tap('Edit')
  await tab.editor.fill('average ^ 30 +')
  await tap('Accept and restart')
  await tab.dialog.getByRole('alert').getByText('Line 1, column').waitFor()
  await audit(phone, 'mend')
  await tab.editor.fill('average ^ prices average')
  await tap('Accept and restart')
  await tab.at('average')
  await tap('Resume')
  await tab.outcome.getByText('Changed only in the image').waitFor()
  expect(await tab.pass.count()).toBe(0)
  await audit(phone, 'stale')
  await tap('Export and run again')
  await tab.pass.waitFor()
  expect(await shop.read('Cart.class.st')).toContain('^ prices average')
})

test('a breakpoint with a condition stops, and the steps follow the marked expression', async () => {
  await openTab(phone, 'Browse')
  await browse(phone, 'Shop', 'Cart', 'times:')
  await tap('Breakpoint')
  await tab.dialog.getByLabel('^ first * factor').check()
  await tab.dialog.getByLabel('Condition').fill('factor > 2')
  await audit(phone, 'breakpoint')
  await tap('Set the breakpoint')
  await tab.dialog.waitFor({ state: 'detached' })

  await debugCode('#(2 3) collect: [ :each | (Cart new prices: #(7)) times: each ]')
  await tab.at('^ first * factor')
  expect(await tab.variable('factor').innerText()).toMatch(/3/)
  await tap('Restart')
  await tab.at('first')
  await tap('Into')
  await tab.frame('SequenceableCollection>>first').waitFor()
  await tap('Return a value')
  await tab.dialog.getByLabel('Expression').fill('100')
  await tap('Return')
  await tab.frame('SequenceableCollection>>first').waitFor({ state: 'detached' })
  await tap('Resume')
  await tab.at('^ first * factor')
  expect(await tab.variable('first').innerText()).toMatch(/100/)
  // The frame begins again with the breakpoint in it, and must not stop once that is removed.
  await tap('Restart')
  await tab.at('first')

  await tap('Back to the debuggers')
  await phone.page.getByText('if factor > 2').waitFor()
  await audit(phone, 'list')
  await tap('Remove the breakpoint on line 5 of Cart>>times:')
  await phone.page.getByText('None is set.').waitFor()
  await phone.page.getByRole('button', { name: /Suspended/ }).tap()
  await tap('Resume')
  await tab.outcome.getByText('#(14 21)').waitFor()
})

test("an agent's failure leads to its debugger, which follows the steps of others", async () => {
  const code = '| n | n := 3 + 4. self halt. n := n * 2. n squared'
  await runTurn(shop.topic, script([{ mcp: 'pharo_eval', input: { code } }]))
  await tab.banner.waitFor()
  // The scripted agent only says what a tool answered, where a real one reports the call.
  const text = textsOf(shop.topic, 'agent').at(-1)
  const content = [{ type: 'content', content: { type: 'text', text } }]
  await runTurn(shop.topic, script([{ tool: { title: 'Evaluate', status: 'failed', content } }]))
  await audit(phone, 'chat')
  await phone.transcript.getByRole('button', { name: 'Debug', exact: true }).tap()
  await tab.at('halt')
  await shop.step('over')
  await tab.at('* 2')
  await tap('Over')
  await expect.poll(() => phone.page.locator('mark').innerText()).not.toBe('* 2')
  await shop.step('resume')
  await tab.outcome.getByText('196').waitFor()
})

test('an edit outlives a step by someone else', async () => {
  await debugCode('(Cart new prices: #()) times: 2')
  await tab.frame('Cart>>times:').tap()
  await tab.at('first')
  await tap('Edit')
  await tab.editor.fill('times: factor\n\t^ 0')
  await shop.step('restart')
  await tap('Accept and restart')
  await tab.dialog.getByRole('alert').waitFor()
  expect(await shop.pharo.source('Cart>>times:')).toContain('first * factor')
  await tap('Close')
  await tab.frame('Cart>>times:').tap()
  await tab.at('first')
  await tap('Edit')
  expect(await tab.editor.inputValue()).toBe('times: factor\n\t^ 0')
  await tap('Discard')
  expect(await tab.editor.inputValue()).toContain('first * factor')
})
