import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { WebSocketRoute } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import type { RelayClient } from '../../shared/client/relay-client.ts'
import { startRun } from '../../shared/features/orchestration/client.ts'
import { launchShell } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { newTopic, openApprovals, runTurn } from '../support/topics.ts'
import { App } from './app.ts'

const DEVICE_OFFLINE = 'This device is offline'

let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>
let client: RelayClient
let app: App
/** A silent network loses what the page sends, without closing its sockets. */
let network: 'up' | 'silent' | 'down' = 'up'
const sockets: WebSocketRoute[] = []

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
  client = await stack.client()
  app = await App.paired(browser, stack, 'Laptop')
  await app.page.routeWebSocket(/./, (socket) => {
    if (network === 'down') return socket.close()
    const server = socket.connectToServer()
    socket.onMessage((message) => network === 'up' && server.send(message))
    sockets.push(socket, server)
  })
})
afterEach(() => {
  network = 'up'
  expect(app.errors.splice(0)).toEqual([])
})
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

const dialog = () => app.page.getByRole('dialog').last()
const sees = (text: string | RegExp) => app.page.getByText(text).first().waitFor()
const row = (title: string) => app.page.locator('.list-row', { hasText: title })

async function visit(path: string, { page } = app) {
  await page.goto(stack.url + path)
  await page.getByText(/^Connected/).waitFor()
}

async function goOffline() {
  network = 'down'
  await Promise.all(sockets.splice(0).map((socket) => socket.close()))
  await sees('Offline. Reconnecting…')
}

async function goOnline() {
  network = 'up'
  await app.page.evaluate(() => dispatchEvent(new Event('online')))
  await sees(/^Connected/)
}

async function choose(entry: string) {
  await app.button('Topic actions').click()
  await app.page.getByRole('menuitem', { name: entry }).click()
}

async function close() {
  await dialog().getByRole('button', { name: 'Close' }).click()
}

test('offline, each dialog says so and cannot be submitted', async () => {
  const { info } = await newTopic(client, 'Blocked')
  await visit(`/topics/${info.id}`)
  await app.status('New')
  await goOffline()
  const isBlocked = async () => {
    await dialog().getByText(DEVICE_OFFLINE).waitFor()
    expect(await dialog().locator('[type="submit"]:enabled').count()).toBe(0)
    await close()
  }
  const entries = ['Rename', 'Reset', 'Copy', 'Export', 'Delete', 'Change agent', 'Set directory']
  for (const entry of [...entries, 'Set packages', 'Settings']) {
    await choose(entry)
    await isBlocked()
  }
  await app.button('New topic').click()
  await isBlocked()
  await app.button('Runs').click()
  await app.button('New run').click()
  await isBlocked()
})

test('what a closed dialog had sent into a dead connection never takes effect', async () => {
  const { info, topic } = await newTopic(client, 'Kept')
  await runTurn(topic, 'hello')
  await visit(`/topics/${info.id}`)
  await app.said('echo: hello')
  const before = client.topics.value.length
  network = 'silent'
  const submitAndClose = async (verb: string) => {
    const button = dialog().getByRole('button', { name: verb, exact: true })
    await button.click()
    await button.locator('[data-icon="spinner"]').waitFor()
    await close()
  }
  await choose('Rename')
  await app.page.getByLabel('Title').fill('Renamed')
  await submitAndClose('Rename')
  await sees('Closed before it was confirmed')
  await choose('Reset')
  await submitAndClose('Reset')
  await choose('Copy')
  await submitAndClose('Copy')
  await goOffline()
  await goOnline()

  await app.send('still here')
  await app.said('echo: still here')
  await topic.until(() => topic.items.value.filter(({ kind }) => kind === 'turnEnd').length === 2)
  expect(topic.head.value.card?.title).toBe('Kept')
  expect(await app.transcript.textContent()).not.toMatch(/reset/i)
  expect(client.topics.value).toHaveLength(before)
})

test('a tap outside closes a dialog only while nothing is typed in it', async () => {
  await visit('/')
  await app.button('New topic').click()
  await app.page.getByLabel('Title').waitFor()
  await app.page.mouse.click(1190, 750)
  await dialog().waitFor({ state: 'detached' })

  await app.button('New topic').click()
  await app.page.getByLabel('Title').fill('Half a thought')
  await app.page.mouse.click(1190, 750)
  expect(await dialog().evaluate((element: HTMLDialogElement) => element.open)).toBe(true)
  expect(await app.page.getByLabel('Title').inputValue()).toBe('Half a thought')
  await app.page.keyboard.press('Escape')
  await dialog().waitFor({ state: 'detached' })
})

test('a topic, its review and a run that were never opened say why they are empty', async () => {
  await runTurn((await newTopic(client, 'Unseen')).topic, 'hello')
  const steps = [
    { title: 'Fails', prompt: script([{ error: 'no' }]) },
    { title: 'Waits', prompt: script([{ waitFor: 'never' }]) },
  ]
  const run = await startRun(client, { name: 'Both', agent: 'scripted', steps: [{ para: steps }] })
  await visit('/')
  await row('Both').waitFor()
  await goOffline()
  await app.openTopic('Unseen')
  await sees('this device has no copy of the messages')
  await choose('Review changes')
  await sees(`none can be shown. ${DEVICE_OFFLINE}`)
  await app.openTopic('Both')
  await sees('this device has no copy of the run')

  // The runner refuses a retry while the run goes on.
  await goOnline()
  await app.page.locator('.run-task', { hasText: 'Fails' }).getByText('Failed').first().waitFor()
  expect(await app.button('Retry Fails').count()).toBe(0)
  await run.cancel()
  await app.button('Retry Fails').waitFor()
})

test('two tabs add to the same review comments', async () => {
  const { info, topic } = await newTopic(client, 'Reviewed')
  await runTurn(topic, script([{ write: 'a.txt', text: 'first\nsecond\n' }]))
  const other = new App(await app.page.context().newPage())
  const tabs = [app, other]
  for (const tab of tabs) {
    await visit(`/topics/${info.id}/review`, tab)
    await tab.page.locator('.review-line').first().waitFor()
  }
  for (const [index, { page }] of tabs.entries()) {
    await page.locator('.review-line').nth(index).click()
    await page.getByLabel(`Comment on line ${index + 1}`).fill(`From tab ${index}`)
  }
  await other.button('Send 2 comments').waitFor()
  await app.button('Send 2 comments').click()
  await app.transcript
    .getByText(/From tab 0.*From tab 1/s)
    .first()
    .waitFor()
  await other.button('Send comments').waitFor()
  await other.page.close()
})

test('the list says that a runner is offline, and then that it was revoked', async () => {
  const second = { PHARO_RELAY_HOME: join(stack.dir, 'second') }
  const root = join(stack.dir, 'other')
  await mkdir(root)
  await writeFile(join(root, 'ab-settings.json'), JSON.stringify({ codingAgents: [scripted] }))
  await stack.spawn(['join', await stack.pairingLink()], second).result()
  const process = stack.spawn(['runner', '--root', root], second)
  const { id: runner } = await client.until(() =>
    client.runners.value.find((each) => each.root === root),
  )
  const { info, topic } = await newTopic(client, 'Orphan', { runner })
  const waiter = stack.spawn(['send', info.id, script([{ ask: 'Go on' }]), '--wait'])
  await openApprovals(topic)
  await visit(`/topics/${info.id}`)
  await app.approval('Go on').waitFor()
  await process.kill('SIGKILL')
  await row('Orphan').getByText('Runner offline').waitFor()
  expect(await row('Blocked').getByText('Runner offline').count()).toBe(0)
  await choose('Rename')
  await dialog().getByText('The runner is offline').waitFor()
  await close()

  // Both homes have this computer's name.
  await app.button('Menu').click()
  await app.page.getByRole('menuitem', { name: 'Devices' }).click()
  const device = app.page.locator('.device-row', { hasText: `in ${root}` })
  await device.getByText(`Id ${runner.slice(0, 8)}`).waitFor()
  await device.getByRole('button', { name: /^Revoke/ }).click()
  await dialog().getByText('can never be continued').waitFor()
  await dialog().getByText(`in ${root}`).waitFor()
  await app.button('Revoke').click()
  await device.waitFor({ state: 'detached' })
  await close()

  await row('Orphan').getByText('Runner revoked').waitFor()
  await app.status('Runner revoked')
  expect(await app.approval('Go on').count()).toBe(0)
  expect(await app.button('Stop').count()).toBe(0)
  await app.send('anyone there?')
  await sees('Nothing was sent')
  expect(await app.composer.inputValue()).toBe('anyone there?')

  const refusal = { code: 1, stderr: expect.stringContaining('runner was revoked') }
  expect(await waiter.result()).toMatchObject(refusal)
  expect(await stack.cli('send', info.id, 'hello')).toMatchObject(refusal)
  const shown = JSON.parse((await stack.cli('topic', 'show', info.id, '--json')).stdout)
  expect(shown).toMatchObject({ status: 'endTurn', approvals: [], runnerRevoked: true })
  expect(topic.pending.value).toEqual([])
})

test("a notification's topic shows its approval while the list is still connecting", async () => {
  const phone = await App.paired(browser, stack, 'Phone')
  const dialled: string[] = []
  await phone.page.goto('about:blank')
  await phone.page.routeWebSocket(/./, (socket) => {
    dialled.push(new URL(socket.url()).pathname)
    if (socket.url().includes('/topics/')) socket.connectToServer()
  })
  const { topic, info } = await newTopic(client, 'Unseen')
  topic.prompt(script([{ ask: 'Run it' }]))
  await openApprovals(topic)
  await phone.page.goto(`${stack.url}/topics/${info.id}?runner=${info.runner}`)
  await phone.button('Allow').click()
  await openApprovals(topic, 0)
  await phone.page.getByText('Connecting…').waitFor()
  expect(dialled.slice(0, 2)).toEqual([`/api/topics/${info.id}/viewer`, '/api/workspace/viewer'])
  await phone.page.context().close()
})
