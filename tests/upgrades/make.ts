// `npm run fixtures`: uses this version as a person would, and keeps all that it stored.
import { existsSync } from 'node:fs'
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { homedir, hostname } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { version } from '../../package.json' with { type: 'json' }
import type { RelayClient } from '../../shared/client/relay-client.ts'
import { Keyring } from '../../shared/crypto/keyring.ts'
import { startRun } from '../../shared/features/orchestration/client.ts'
import { describeItem } from '../../shared/transcript/describe.ts'
import { launchBrowser } from '../support/browser.ts'
import { startModelServer } from '../support/model-server.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { Stack } from '../support/stack.ts'
import { newTopic, openApprovals, runTurn } from '../support/topics.ts'
import { App } from '../web/app.ts'
import { readBrowserData } from './browser-data.ts'
import { recorded, replay } from './recording.ts'
import { API_KEY, FIXTURES, filesIn, MADE_IN, PASSPHRASE } from './sets.ts'
import { makeShop } from './shop.ts'
import { CONVERSATION, converse, emptyRelay } from './wire.ts'

const DRAFT = join(MADE_IN, 'set')
const HIDE_HOST = `require('node:os').hostname = () => 'laptop'; require('node:module').syncBuiltinESMExports()`
const save = (name, value) => writeFile(join(DRAFT, `${name}.json`), `${JSON.stringify(value)}\n`)

test(`the set of ${version}`, async () => {
  const target = join(FIXTURES, version)
  if (existsSync(target) && process.env.REWRITE !== version) {
    throw new Error(`${target} exists. Unless it was released, replace it with REWRITE=${version}.`)
  }
  await mkdir(MADE_IN, { mode: 0o700 })
  onTestFinished(() => rm(MADE_IN, { recursive: true, force: true }))
  await mkdir(DRAFT)
  const sealing = vi.spyOn(Keyring.prototype, 'sealBytes')
  await Promise.all([makeStores(), makeWire()])

  const files = await Promise.all((await filesIn(DRAFT)).map((file) => readFile(file)))
  const all = Buffer.concat([...files, ...sealing.mock.calls.map(([, plain]) => plain)])
  for (const trace of [process.cwd(), process.execPath, `"${homedir()}/`, `:"${hostname()}"`]) {
    expect(all.includes(trace), `The set names ${trace}`).toBe(false)
  }
  await rm(target, { recursive: true, force: true })
  await cp(DRAFT, target, { recursive: true })
})

async function makeWire() {
  const acts = []
  const [first, second] = [await emptyRelay(), await emptyRelay()]
  const wrap = (platform) => recorded(platform, acts)
  expect(await converse(first.url, join(MADE_IN, 'wire'), wrap)).toEqual(CONVERSATION)
  await save('wire', { acts, answers: await replay(second.url, acts) })
}

async function makeStores() {
  const { model, baseUrl } = await startModelServer()
  onTestFinished(() => model.stop())
  const stack = await startMachine(baseUrl)
  const client = await stack.client()
  const kept = await keptTopic(stack, client)
  const builtIn = await newTopic(client, 'Built in', { agent: 'smalltalk' })
  model.reply({ text: 'Noted.' })
  expect(await runTurn(builtIn.topic, 'Remember marmalade')).toMatchObject({ reason: 'done' })
  const run = await cancelledRun(client)
  const shop = await makeShop(stack, client, DRAFT)
  expect(await stack.cli('backup', join(DRAFT, 'backup'))).toMatchObject({ code: 0 })
  const topics = [kept, builtIn].map(({ info: { id, runner, title }, topic }) => ({
    ...{ id, runner, title },
    items: topic.items.value.map((item) => [item.kind, describeItem(item)]),
  }))
  await save('contents', { url: stack.url, topics, blob: kept.blob, run, shop })

  await leaveWorkInEveryPlace(stack, kept)
  const filter = (path) => !/\/(locks|logs)$|-shm$|\.(image|changes|sources)$/.test(path)
  await cp(stack.home, join(DRAFT, 'home'), { recursive: true, filter })
}

async function startMachine(baseUrl: string) {
  const preload = join(MADE_IN, 'hide-host.cjs')
  await writeFile(preload, HIDE_HOST)
  const env = { NODE_OPTIONS: `--require ${preload}`, PHARO_RELAY_PASSPHRASE: PASSPHRASE }
  const stack = new Stack(MADE_IN, { env })
  onTestFinished(() => stack.stop())
  await mkdir(stack.root)
  const settings = { codingAgents: [scripted], smalltalkBaseUrl: baseUrl, allowChangeTools: true }
  await writeFile(join(stack.root, 'ab-settings.json'), JSON.stringify(settings))
  await stack.relay.start()
  const login = stack.spawn(['login', 'compatible', '--base-url', 'https://models.example/v1'])
  login.child.stdin.end(API_KEY)
  expect(await login.result()).toMatchObject({ code: 0 })
  await stack.runner.start()
  return stack
}

/** Items of several kinds and an attachment, under two keys. */
async function keptTopic(stack: Stack, client: RelayClient) {
  const kept = await newTopic(client, 'Café')
  const { topic } = kept
  const { blob, ...file } = await topic.attach('note.txt', new Blob(['A note']))
  const steps = script([{ think: 'Hm' }, { tool: { title: 'Read' } }, { ask: 'Edit' }])
  const sent = topic.prompt(`${steps}\n`, { attachments: [{ blob, ...file }] })
  const [approval] = await openApprovals(topic)
  topic.answer(approval.id, 'allow')
  await topic.turnEnd(sent.id)
  const { device } = await stack.client({ name: 'Lost' })
  expect(await stack.cli('devices', 'revoke', device.id)).toMatchObject({ code: 0 })
  await runTurn(topic, 'Under a second key')
  return { ...kept, blob }
}

/** Its first task has a result, which the last will need. The second waits for the file `go`. */
async function cancelledRun(client: RelayClient) {
  const para = [
    { title: 'Quick', prompt: script([{ say: 'quince' }]) },
    { title: 'Slow', prompt: script([{ waitFor: '../go' }]) },
  ]
  const run = await startRun(client, { agent: 'scripted', steps: [{ para }, { title: 'Judge' }] })
  await client.until(() => run.status.value?.nodes.some(({ state }) => state === 'done'))
  await run.cancel()
  await run.ended()
  return run.id
}

/** A reply in the journal alone, and two prompts in a browser's outbox, of which the relay has one. */
async function leaveWorkInEveryPlace(stack: Stack, { topic, dir, info }) {
  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const app = await App.paired(browser, stack, 'Phone')
  await app.openTopic(info.title)
  await app.said('Under a second key')
  await topic.prompt(script([{ waitFor: 'go' }, { stream: ['Only in ', 'the journal'] }])).accepted
  await topic.until(() => topic.head.value.card.status === 'working')
  const stored = async () => JSON.stringify(await readBrowserData(app.page))
  await app.send('From the queue')
  await expect.poll(stored).toContain('acceptedEpoch')
  await stack.relay.stop()
  await writeFile(join(dir, 'go'), '')
  await app.send('From the outbox')
  await app.composer.fill('A draft')
  await expect.poll(stored).toMatch(/cache\/copy.*From the outbox.*A draft/)
  await save('browser', await readBrowserData(app.page))
  await browser.close()
  const journal = (await filesIn(join(stack.home, 'runner/journal'))).find((file) =>
    file.includes(info.id),
  )
  await expect.poll(() => readFile(journal, 'utf8')).toMatch(/Only in the journal.*turnEnd/s)
  await stack.runner.stop()
}
