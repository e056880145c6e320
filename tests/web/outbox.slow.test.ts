import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import sqlite from 'node-sqlite3-wasm'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { revokeDevice } from '../../shared/client/device/devices.ts'
import { launchBrowser } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../support/topics.ts'
import { accessibilityFaults } from './accessibility.ts'
import { App, PHONE } from './app.ts'
import { startGateway } from './gateway.ts'

let stack
let browser
let gateway
let laptop
let app: App

const link = async () => (await stack.pairingLink()).replace(stack.url, gateway.url)

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchBrowser()])
  gateway = await startGateway(stack.url)
  laptop = await stack.client({ name: 'Laptop' })
  app = await App.open(browser, await link(), { ...PHONE, serviceWorkers: 'allow' })
  await app.button('Pair this device').click()
  await app.page.waitForFunction(() => navigator.serviceWorker.controller)
})
afterEach(() => {
  gateway.mend()
  expect(app.errors.splice(0)).toEqual([])
})
afterAll(() => Promise.all([gateway?.stop(), browser?.close(), stack?.stop()]))

async function visit(tab: App, { id }) {
  await tab.page.goto(`${gateway.url}/topics/${id}`)
  await tab.composer.waitFor()
  return tab
}

const newTab = async (info) => visit(new App(await app.page.context().newPage()), info)
const rows = ({ page }: App) => page.getByRole('list', { name: 'Pending prompts' }).locator('li')
const shown = (tab: App) => expect.poll(() => rows(tab).locator('.bubble').allTextContents())
const outbox = () => app.page.getByRole('region', { name: 'Outbox' })

const cached = (name: string) =>
  app.page.evaluate(
    (key) =>
      new Promise((resolve) => {
        const opening = indexedDB.open('pharo-relay')
        opening.onsuccess = () => {
          const copy = opening.result.transaction('values').objectStore('values').get(key)
          copy.onsuccess = () => resolve(copy.result?.value)
        }
      }),
    `cache/copy/${name}`,
  )

function mend() {
  gateway.mend()
  return app.page.evaluate(() => dispatchEvent(new Event('online')))
}

test('what waits shows offline in every tab, can be removed there, and runs in order', async () => {
  const { topic, info } = await newTopic(laptop, 'Waiting')
  topic.prompt(script([{ ask: 'Q' }]))
  const [approval] = await openApprovals(topic)
  await topic.prompt('theirs').accepted
  await visit(app, info)
  await app.send('queued')
  await rows(app).nth(1).getByText('Queued', { exact: true }).waitFor()
  // Another device's prompt is only in the cache, which is saved every few seconds.
  await expect.poll(() => cached(info.id)).toMatchObject({ queue: [{}, {}] })
  await expect.poll(() => cached('topic-list')).toMatchObject({ topics: [{ id: info.id }] })
  gateway.cut()
  await app.page.reload()
  await shown(app).toEqual(['theirs', 'queued'])

  const second = await newTab(info)
  await second.send('from a closed tab')
  await second.send('regretted')
  await shown(app).toEqual(['theirs', 'queued', 'from a closed tab', 'regretted'])
  await rows(app).last().getByRole('button', { name: 'Remove' }).click()
  await shown(second).toEqual(['theirs', 'queued', 'from a closed tab'])
  await second.page.close()
  await app.send('last')
  await mend()
  topic.answer(approval.id, 'allow')
  await app.said('echo: last')
  await topic.until(() => textsOf(topic, 'human').includes('last'))
  expect(textsOf(topic, 'human').slice(1)).toEqual([
    'theirs',
    'queued',
    'from a closed tab',
    'last',
  ])
})

test('a prompt to a topic that was deleted meanwhile keeps its text until it is discarded', async () => {
  const { info } = await newTopic(laptop, 'Doomed')
  await visit(app, info)
  gateway.cut()
  await app.send('Words that took a while to write')
  await laptop.deleteTopic(info.id)
  gateway.mend()
  await app.page.goto(gateway.url)
  await outbox().getByText('Its topic was deleted').waitFor()
  await app.page.reload()
  await outbox().getByText('Words that took a while to write').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  await app.button('Discard').click()
  await outbox().waitFor({ state: 'detached' })
})

test('a control is taken back when its signal aborts, also from the relay', async () => {
  const { topic } = await newTopic(laptop, 'Kept name')
  await stack.runner.stop()
  const closing = new AbortController()
  const renamed = topic.control('rename', { title: 'Other name' }, closing.signal)
  await topic.until(() => topic.waitingCommands.value[0]?.state === 'queued')
  closing.abort(new Error('closed'))
  await expect(renamed).rejects.toThrow('closed')
  await topic.until(() => topic.waitingCommands.value.length === 0)
  await stack.runner.start()
  await runTurn(topic, 'hello')
  expect(topic.head.value.card.title).toBe('Kept name')
})

/** Has every topic's database throw on a long command, as a bug in the relay would. */
function breakQueues() {
  const files = readdirSync(stack.relayData, { recursive: true })
  for (const file of files.filter((name) => /Topic.*[0-9a-f]{64}\.sqlite$/.test(name))) {
    const database = new sqlite.Database(join(stack.relayData, file))
    database.exec('PRAGMA locking_mode = EXCLUSIVE')
    if (database.get("SELECT 1 FROM sqlite_master WHERE name = 'queue'")) {
      database.exec(`CREATE TRIGGER bug BEFORE INSERT ON queue WHEN length(NEW.body) > 600
        BEGIN SELECT RAISE(ABORT, 'a bug'); END`)
    }
    database.close()
  }
}

test('a command that keeps failing says so in the app and the CLI, and can be taken back', async () => {
  const long = 'Far too long. '.repeat(30)
  const { topic, info } = await newTopic(laptop, 'Failing')
  await stack.relay.stop()
  breakQueues()
  await stack.relay.start()
  await visit(app, info)
  await app.send(long)
  await rows(app).getByText('Failing').waitFor()
  const reason = await rows(app).getByRole('alert').textContent()
  expect(reason).toMatch(/The relay/)
  expect(await app.page.locator('.conversation').getByText(reason).count()).toBe(1)
  await app.button('Remove').click()
  await shown(app).toEqual([])

  const sent = await stack.cli('send', 'Failing', long)
  expect(sent).toMatchObject({ code: 1, stderr: expect.stringContaining('keeps failing') })
  expect((await stack.cli('queue', 'Failing')).stdout).toMatch(/failing +Far too long/)
  const remedy = /`pharo-relay (queue withdraw .*)`/.exec(sent.stderr)[1]
  expect(await stack.cli(...remedy.split(' '))).toMatchObject({ code: 0, stdout: 'Withdrawn.\n' })
  expect((await stack.cli('queue', 'Failing')).stdout).toContain('No prompts are waiting')
  await runTurn(topic, 'short')
  expect(textsOf(topic, 'human')).toEqual(['short'])

  await stack.cli('send', 'Failing', long)
  await laptop.deleteTopic(info.id)
  expect((await stack.cli('topic', 'list')).stderr).toMatch(/was deleted.*\nFar too long/)
})

test('a revoked browser pairs again with no prompt left to run, and no draft', async () => {
  const { topic, info } = await newTopic(laptop, 'Revoked')
  await visit(app, info)
  gateway.cut()
  await app.send('cancelled')
  await app.composer.fill('a draft')
  const devices = await laptop.devices()
  const phone = devices.find(({ id }) => id !== laptop.device.id && id !== info.runner)
  await revokeDevice(laptop.membership, phone.id)
  await mend()
  await app.page.getByText('This device was removed').waitFor()
  await expect
    .poll(() => app.page.evaluate(() => JSON.stringify(localStorage)))
    .not.toContain('a draft')

  await app.page.evaluate((url) => (location.hash = new URL(url).hash), await link())
  const reloaded = app.page.waitForEvent('load')
  await app.button('Pair this device').click()
  await reloaded
  await visit(app, info)
  expect(await app.composer.inputValue()).toBe('')
  await app.send('afresh')
  await app.said('echo: afresh')
  await topic.until(() => textsOf(topic, 'human').includes('afresh'))
  expect(textsOf(topic, 'human')).toEqual(['afresh'])
})

test('two tabs that pair at once make one device, which both then are', async () => {
  const before = await laptop.devices()
  const first = await App.open(browser, await link())
  const tabs = [first, new App(await first.page.context().newPage())]
  await tabs[1].page.goto(await link())
  await Promise.all(tabs.map((tab) => tab.button('Pair this device').click()))
  await Promise.all(tabs.map(({ page }) => page.getByText(/^Connected/).waitFor()))
  expect(await laptop.devices()).toHaveLength(before.length + 1)
})
