import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { orchestration, task } from '../../../shared/features/orchestration/build.ts'
import { run } from '../../../shared/features/orchestration/client.ts'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'

let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>
let client
let phone: App
let laptop: App

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
  client = await stack.client()
  phone = await App.paired(browser, stack, 'Phone', PHONE)
  laptop = await App.paired(browser, stack, 'Laptop')
})
afterEach(() => expect([...phone.errors, ...laptop.errors]).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

const row = (app: App, title: string) => app.page.locator('.list-row', { hasText: title })
const titles = () => phone.page.locator('.list-row-title').allTextContents()

async function choose(app: App, menu: string, entry: string) {
  await app.button(menu).click()
  await app.page.getByRole('menu').getByText(entry, { exact: true }).click()
}

test('the morning after: failures rise, and reading, pinning and archiving reach every device', async () => {
  const dir = join(stack.root, 'shop')
  await mkdir(dir)
  const { topic: quota } = await newTopic(client, 'Quota', { dir })
  await runTurn(quota, script([{ error: 'Out of <b>quota</b>' }]))
  for (const title of ['Taxes', 'Notes']) {
    const { topic } = await newTopic(client, title, title === 'Taxes' ? { dir } : {})
    await runTurn(topic, script([{ say: 'All 12 tests pass.' }]))
  }
  await expect.poll(titles).toEqual(['Quota', 'Notes', 'Taxes'])
  expect(await row(phone, 'Quota').innerText()).toMatch(/Failed\s+shop.*Out of <b>quota<\/b>/s)
  await expect.poll(() => phone.page.title()).toBe('(1) Pharo Relay')

  await row(phone, 'Taxes').getByRole('img', { name: 'Unread' }).waitFor()
  await laptop.openTopic('Taxes')
  await row(phone, 'Taxes').getByRole('img', { name: 'Unread' }).waitFor({ state: 'detached' })
  expect(await titles()).toEqual(['Quota', 'Notes', 'Taxes'])
  await choose(laptop, 'Topic actions', 'Pin')
  await expect.poll(titles).toEqual(['Quota', 'Taxes', 'Notes'])

  await choose(phone, 'Sort and filter', 'Group by project')
  await phone.page.reload()
  const headings = () => phone.page.locator('.list-heading').allTextContents()
  await expect.poll(headings).toEqual(['shop', 'No project'])

  await laptop.openTopic('Quota')
  await laptop.status('Failed')
  await choose(laptop, 'Topic actions', 'Archive')
  await expect.poll(titles).toEqual(['Taxes', 'Notes'])
  await expect.poll(() => phone.page.title()).toBe('Pharo Relay')
  await phone.button('Archived (1)').click()
  await row(phone, 'Quota').waitFor()
  expect(await accessibilityFaults(phone)).toEqual([])
})

test('a failed run stays on the home screen until it is dismissed', async () => {
  const steps = [task('Step', { agent: 'scripted', prompt: script([{ error: 'No' }]) })]
  await expect(run(client, orchestration('Nightly', steps))).rejects.toThrow()
  const failed = phone.page.getByRole('list', { name: 'Failed runs' })
  await failed.getByText('Nightly').waitFor()
  await expect.poll(() => phone.page.title()).toBe('(1) Pharo Relay')
  await laptop.openTopic('Nightly')
  await choose(laptop, 'Run menu', 'Dismiss from the list')
  await failed.waitFor({ state: 'detached' })
  await expect.poll(() => phone.page.title()).toBe('Pharo Relay')
})

test('a turn that a crash cut short shows as interrupted and unread', async () => {
  const { topic } = await newTopic(client, 'Crash')
  topic.prompt(script([{ ask: 'May I?' }]))
  await openApprovals(topic)
  await stack.runner.restart()
  await row(phone, 'Crash').getByText('Interrupted').waitFor()
  await row(phone, 'Crash').getByRole('img', { name: 'Unread' }).waitFor()
  expect(await row(phone, 'Crash').innerText()).toContain('The runner stopped.')
})
