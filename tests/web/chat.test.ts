import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { accessibilityFaults } from './accessibility.ts'
import { App, PHONE } from './app.ts'

let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>
let app: App

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
  app = await App.paired(browser, stack, 'Laptop')
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

test('the first paint needs under 60 kB of script, under a strict policy', async () => {
  const response = await fetch(stack.url)
  expect(response.headers.get('content-security-policy')).toContain("default-src 'none'")
  const scripts = (await response.text()).match(/assets\/[^"]+\.js/g) ?? []
  const code = await Promise.all(scripts.map((path) => readFile(join('dist/web', path))))
  expect(code).not.toHaveLength(0)
  expect(code.reduce((sum, file) => sum + gzipSync(file).length, 0)).toBeLessThan(60_000)
})

test('a link pairs only on a tap, once, and leaves the address bar', async () => {
  const link = await stack.pairingLink()
  const first = await App.open(browser, link, PHONE)
  await first.button('Pair this device').waitFor()
  expect(first.page.url()).not.toContain('pair=')

  const second = await App.open(browser, stack.url, PHONE)
  await second.page.getByLabel('Pairing link').fill(`Here: <${link}>`)
  await second.button('Pair this device').click()
  await second.page.getByText(/^Connected/).waitFor()
  await second.page.reload()
  await second.page.getByText(/^Connected/).waitFor()

  await first.button('Pair this device').click()
  expect(await first.page.getByRole('alert').innerText()).toMatch(/link/)
  await Promise.all([first.page.close(), second.page.close()])
})

test('typed answers allow, deny with a prompt, and never approve in doubt', async () => {
  await app.createTopic('Typed answers')
  await app.send(script([{ ask: 'One' }, { ask: 'Two' }]))
  await app.approval('One').waitFor()
  await app.send('yes but why')
  await app.page.getByText('Queued', { exact: true }).waitFor()
  await app.send('OK!')
  await app.said('One: allow')
  await app.approval('Two').waitFor()
  await app.send('no, use a Dictionary')
  await app.said('Two: deny')
  await app.said('echo: use a Dictionary')
  await app.said('echo: yes but why')
})

test('a "yes" meant for one approval never answers the next', async () => {
  const id = await app.createTopic('Overtaken')
  await app.send(script([{ ask: 'Harmless' }, { ask: 'Drastic' }]))
  await app.approval('Harmless').waitFor()
  await app.composer.fill('yes')
  await stack.cli('answer', id, 'allow')
  await app.approval('Drastic').waitFor()
  await app.composer.press('Enter')
  await app.page.getByText('has closed, so nothing was sent').waitFor()
  await app.composer.press('Enter')
  await app.page.getByText('Queued', { exact: true }).waitFor()
  await app.button('Deny').click()
  await app.said('Drastic: deny')
})

test('markup stays text, and nothing remote is loaded', async () => {
  const markup = '<b>bold</b> <img src="/missing.png">'
  await app.createTopic('<i>Markup</i>')
  await app.send(
    script([
      {
        say: `${markup} ![pic](${stack.url}/pic.png) [bad](javascript:void(0))\n\n\`\`\`st\n^ self\n\`\`\``,
      },
    ]),
  )
  await app.said(markup)
  await app.transcript.locator('[data-syntax="keyword"]', { hasText: 'self' }).waitFor()
  expect(await app.page.locator('main :is(img, b, i)').count()).toBe(0)
  expect(await app.transcript.getByRole('link').allInnerTexts()).toEqual(['Image: pic'])
})

test('a draft survives Enter in a composition, going back and a reload', async () => {
  await app.createTopic('Drafts')
  await app.composer.fill('にほん')
  await app.composer.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await app.page.goBack()
  await app.page.goForward()
  await app.page.reload()
  expect(await app.composer.inputValue()).toBe('にほん')
})

test('a queued prompt can be taken back, and a turn stopped', async () => {
  await app.createTopic('Queue')
  await app.send(script([{ waitFor: 'never' }]))
  await app.status('Working')
  await app.send('on second thoughts')
  await app.button('Remove').click()
  await app.page.getByText('on second thoughts').waitFor({ state: 'detached' })
  await app.button('Stop').click()
  await app.transcript.getByText('The turn was cancelled.').waitFor()
})

test('long output is fetched on demand', async () => {
  await app.createTopic('Long output')
  const content = [
    { type: 'content', content: { type: 'text', text: `${'line\n'.repeat(3000)}THE END` } },
  ]
  await app.send(script([{ tool: { title: 'Run tests', status: 'completed', content } }]))
  await app.page.getByRole('button', { name: 'Run tests' }).click()
  expect(await app.page.locator('.tool').innerText()).not.toContain('THE END')
  await app.page.getByRole('button', { name: 'Show all' }).click()
  await app.page.locator('.tool').getByText('THE END').waitFor()
})

test('axe finds no fault in a busy topic, light or dark', async () => {
  await app.createTopic('Accessible')
  const content = [
    { type: 'diff', path: 'Bag.st', oldText: '^ 1 "one"\n', newText: "^ Bag new: #a -> 'b'\n" },
  ]
  await app.send(
    script([
      { think: 'Hm' },
      { plan: [['Edit', 'in_progress']] },
      { say: '### Hi\n`code`' },
      { ask: { title: 'Edit', content } },
    ]),
  )
  await app.page.locator('.diff').waitFor()
  // An agent's diff may be of a fragment, so its line numbers are not shown.
  expect(await app.page.locator('.diff pre').textContent()).toMatch(/^-\^ 1/)
  expect(await accessibilityFaults(app)).toEqual([])
})

test('a prompt sent while offline outlives its page, and runs once when all return', async () => {
  await app.createTopic('Outage')
  const url = app.page.url()
  await stack.runner.stop()
  await app.page.getByText('The runner is offline').waitFor()
  await stack.relay.stop()
  await app.page.getByText('Offline. Reconnecting…').waitFor()
  await app.send('still there?')
  await app.page.getByText('Sending…', { exact: true }).waitFor()
  await app.page.goto('about:blank')
  await stack.relay.start()
  await app.page.goto(url)
  await app.page.getByText('Queued', { exact: true }).waitFor()
  await stack.runner.start()
  await app.said('echo: still there?')
  expect(await app.page.locator('[data-kind="human"]').count()).toBe(1)
})
