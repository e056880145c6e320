import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Output } from '../../../runner/cli/terminal/output.ts'
import { chooseImage } from '../../../runner/features/doctor/choose-image.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { controlImage, listImages } from '../../../shared/features/images/client.ts'
import { evaluate, startModelServer } from '../../support/model-server.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { savedImage, testVm } from '../../support/pharo/vm.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../../support/topics.ts'

const shop = (price: number) => ({
  Shop: `Class { #name : 'Till', #superclass : 'Object', #package : 'Shop' }
{ #category : 'accessing' }\nTill >> price [\n\t^ ${price}\n]\n`,
})
const TILL = 'src/Shop/Till.class.st'
const PRICE = { className: 'Till', classSide: false, selector: 'price' }

let main: TestImage
let other: TestImage
let saved: Awaited<ReturnType<typeof savedImage>>
let server: Awaited<ReturnType<typeof startModelServer>>
let stack: Stack
let client: RelayClient
let runner: string

beforeAll(async () => {
  ;[main, other, saved, server] = await Promise.all([
    startImage({ packages: shop(1) }),
    startImage({ packages: shop(2) }),
    savedImage({ packages: shop(3) }),
    startModelServer(),
  ])
  for (const { standIn } of [main, other]) {
    if (standIn)
      standIn.onEvaluate = () => ({ text: /\d+$/.exec(standIn.source('Till>>price'))[0] })
  }
  const settings = { smalltalkBaseUrl: server.baseUrl }
  stack = await startStack({ pharo: main, codingAgents: [scripted], settings })
  client = await stack.client()
  runner = (await stack.membership()).device.id
  const vm = await testVm()
  // The runner meets them out of order, and must still list them by name.
  await run('image', 'add', 'other', '--url', other.url)
  await client.until(() => client.runners.value[0]?.images?.some(({ name }) => name === 'other'))
  await run('image', 'add', 'kept', '--path', saved.file, '--vm', vm)
}, 240_000)

afterAll(async () => {
  await stack?.stop()
  await Promise.all([main?.stop(), other?.stop(), saved?.remove(), server?.model.stop()])
})

async function run(...args: string[]) {
  const { code, json, stderr } = await stack.cli(...args, '--json')
  expect(code, stderr).toBe(0)
  return json
}

const control = (name, action) => controlImage(client, { runner, name }, action)
const valueIn = async (topic, source) => (await topic.control('evaluate', { source })).text
const stateOf = (name) => client.runners.value[0].images.find((each) => each.name === name)?.state

test('a running runner picks up added images, and starts none until it is needed', async () => {
  await client.until(() => stateOf('other') === 'running' && stateOf('default') === 'running')
  await client.until(() => stateOf('kept') === 'stopped')
  expect(await run('image', 'list')).toMatchObject([
    { name: 'default', state: 'running', managed: false, url: main.url, path: main.path },
    { name: 'kept', state: 'stopped', managed: true, path: saved.file },
    { name: 'other', state: 'running', managed: false, url: other.url },
  ])
  expect(client.runners.value[0].image).toMatchObject({ url: main.url })
})

test("evaluations, tools, mentions, sync, the watcher and undo use the topic's image", async () => {
  const { topic, dir, info } = await newTopic(client, 'Elsewhere', {
    image: 'other',
    packages: ['Shop'],
  })
  expect(await valueIn(topic, 'Till new price')).toBe('2')
  expect(await client.query(runner, 'source', { topic: info.id, ref: PRICE })).toContain('^ 2')
  await topic.control('sync', { direction: 'export' })
  const exported = await readFile(join(dir, TILL), 'utf8')
  await runTurn(
    topic,
    script([
      { write: TILL, text: exported.replace('^ 2', '^ 20') },
      {
        server: 'smalltalk-interop',
        mcp: 'import_package',
        input: { package_name: 'Shop', path: join(dir, 'src') },
      },
    ]),
  )
  expect(await other.source('Till>>price')).toContain('^ 20')
  await run('sync', 'undo', info.id, '--unsure', 'undo')
  expect(await other.source('Till>>price')).toMatch(/\^ 2$/)

  await topic.control('setAlwaysExport', { on: true })
  await other.compile('Till', 'tax\n\t^ 7')
  await expect.poll(() => readFile(join(dir, TILL), 'utf8'), { timeout: 30_000 }).toContain('^ 7')
  expect(Object.values(await main.methods('Shop'))).toEqual(['price\n\t^ 1'])
  expect(await run('topic', 'show', info.id)).toMatchObject([{ image: 'other' }])
})

test("a topic that moves does not take the new image's code for edits", async () => {
  await Promise.all([main.compile('Till', 'fee\n\t^ 41'), other.compile('Till', 'fee\n\t^ 42')])
  const { topic, dir, info } = await newTopic(client, 'Moving', { packages: ['Shop'] })
  await topic.control('sync', { direction: 'export' })
  await run('topic', 'image', info.id, 'other')
  expect(await valueIn(topic, 'Till new price')).toBe('2')
  const status = () => client.query(runner, 'syncStatus', { topic: info.id })
  expect((await status()).differences).toContainEqual(
    expect.objectContaining({ name: 'Till>>fee', side: 'conflict' }),
  )
  await topic.control('setImage', { name: 'default' })
  await writeFile(join(dir, TILL), (await readFile(join(dir, TILL), 'utf8')).replace('^ 41', '^ 5'))
  expect((await status()).differences).toMatchObject([{ name: 'Till>>fee', side: 'files' }])
})

test('the built-in agent wakes a managed image, and follows its topic to another', async () => {
  const { topic } = await newTopic(client, 'Built in', { agent: 'smalltalk', image: 'kept' })
  async function price(beforeAllowing?: () => Promise<unknown>) {
    server.model.reply({ tool: evaluate('Till new price') }, { text: 'Done.' })
    const ended = runTurn(topic, 'Price?')
    const [{ id, options }] = await openApprovals(topic)
    await beforeAllowing?.()
    topic.answer(id, options.find(({ kind }) => kind === 'allow_once').id)
    expect(await ended).toMatchObject({ reason: 'done' })
    return JSON.parse(server.model.requests.at(-1)).messages.at(-1).content
  }
  expect(await price(() => control('kept', 'stop'))).toMatch(/^\w+: 3\b/)
  await topic.control('setImage', { name: 'default' })
  expect(await price()).toMatch(/^\w+: 1\b/)
}, 120_000)

test('a managed image keeps its work over a stop, and an attached one is only saved', async () => {
  const { topic } = await newTopic(client, 'Kept', { image: 'kept' })
  const input = { className: 'Till', methodSource: 'discount\n\t^ 9' }
  await runTurn(topic, script([{ mcp: 'pharo_compile_method', input }]))
  expect(await run('image', 'stop', 'kept')).toEqual([
    { name: 'kept', state: 'stopped', managed: true, path: saved.file },
  ])
  expect(await valueIn(topic, 'Till new discount'), textsOf(topic, 'agent')[0]).toBe('9')
  expect(await control('kept', 'restart')).toMatchObject({ url: expect.stringContaining('127.') })

  await expect(control('other', 'stop')).rejects.toThrow('other is attached')
  expect(await control('other', 'save')).toMatchObject({ state: 'running' })
}, 120_000)

test('a device can give nothing but the name of an image that the runner has', async () => {
  for (const name of [saved.file, other.url, 'nothing']) {
    await expect(control(name, 'start')).rejects.toThrow('has no image named')
    await expect(newTopic(client, 'Lost', { image: name })).rejects.toThrow('has no image named')
  }
})

test("doctor without --pharo examines the running runner's image", async () => {
  const context = { home: stack.home, out: new Output(true) }
  const guessed = { pharo: other.url, isPharoGuessed: true }
  expect(await chooseImage(context, guessed)).toBe(main.url)
  expect(await chooseImage(context, { pharo: other.url })).toBe(other.url)
  expect(await chooseImage(context, { pharo: main.url, image: 'other' })).toBe(other.url)
  expect(await chooseImage(context, { ...guessed, image: 'no' })).toMatchObject({
    status: 'failed',
  })
})

test('a topic whose image was removed says so, and uses no other', async () => {
  const { topic } = await newTopic(client, 'Orphan', { image: 'kept' })
  expect(await valueIn(topic, 'Till new price')).toBe('3')
  const { url } = await control('kept', 'start')
  await run('image', 'remove', 'kept')
  expect((await listImages(client, runner)).map(({ name }) => name)).toEqual(['default', 'other'])
  await expect(fetch(url)).rejects.toThrow()
  await expect(valueIn(topic, 'Till new price')).rejects.toThrow('kept, is not on its runner')
  expect(existsSync(saved.file)).toBe(true)
}, 120_000)
