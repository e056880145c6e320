import { existsSync } from 'node:fs'
import { readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import * as z from 'zod/mini'
import * as moves from '../../../runner/features/storage/moves.ts'
import { OffloadedCopy } from '../../../runner/topics/offloaded-copy.ts'
import { forkTopic } from '../../../shared/features/fork/client.ts'
import { search } from '../../../shared/features/search/client.ts'
import { bringBack, offloadTopics } from '../../../shared/features/storage/client.ts'
import { storageUse } from '../../../shared/features/storage/usage.ts'
import { ToViewer } from '../../../shared/protocol/topic-frames.ts'
import { until } from '../../../shared/support/until.ts'
import { total } from '../../support/metered-relay.ts'
import { Tap } from '../../support/tap.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { archivedTopic, longTurn, sizeOf, startMeteredStack } from './support.ts'

let relay
let stack
let client

beforeAll(async () => {
  ;({ relay, stack, client } = await startMeteredStack())
})
afterAll(async () => {
  await stack?.stop()
  await relay?.stop()
})

const folderOf = ({ id }) => join(stack.home, 'runner', 'offloaded', id)
const offload = async (info) => (await offloadTopics(client, { topics: [info] }))[0]
const json = async (...args) => JSON.parse((await stack.cli(...args, '--json')).stdout)

/** A move by the runner's own code, with `around` wrapped about each of its calls to the relay. */
async function moveOf(info, around = (call, _path) => call()) {
  const membership = await stack.membership()
  const real = membership.api.call.bind(membership.api)
  membership.api.call = (...args) => around(() => real(...args), args[1])
  const copy = new OffloadedCopy(join(stack.home, 'runner'), info.id)
  return { membership, topic: info.id, copy, signal: new AbortController().signal }
}

test('one command frees old archived topics, which are still found, read and brought back', async () => {
  const { info, read, whole } = await archivedTopic(client, 'Taxes')
  const { topic: active } = await newTopic(client, 'Active')
  await longTurn(active, 'Still at work')
  const before = await json('storage')
  expect(before).toMatchObject({ limit: null, warning: false, unmeasured: 0 })
  expect(before.topics[0]).toMatchObject({ title: 'Taxes', archived: true, offloaded: false })

  expect((await stack.cli('storage', 'offload')).stderr).toContain('--older-than 0 would offload 1')
  const { id, freed } = await json('storage', 'offload', '--older-than', '0')
  expect(id).toBe(info.id)
  expect(freed).toBeGreaterThan(700_000)
  expect((await storageUse(client)).bytes).toBeLessThan(before.bytes - 700_000)

  await stack.runner.restart()
  const phone = await stack.client()
  expect((await search(phone, 'secret of Taxes')).hits[0].topic).toBe(info.id)
  expect(await read(phone)).toEqual(whole)

  await stack.runner.stop()
  await client.until(() => !client.isRunnerOnline(info.runner))
  expect((await stack.cli('topic', 'export', 'Taxes')).stderr).toMatch(
    /offloaded to its runner.*offline/,
  )
  await stack.runner.start()
  expect((await stack.cli('storage', 'restore', 'Taxes')).code).toBe(0)
  expect(existsSync(folderOf(info))).toBe(false)
  expect(await sizeOf(client, info)).toMatchObject({ offloaded: false, freeable: true })
  expect(await read(client)).toEqual(whole)
})

test('a device that slept through an offload catches up once the runner is back', async () => {
  const { topic, info } = await newTopic(client, 'Slept')
  const tap = new Tap()
  const phone = await stack.client({ wrap: tap.wrap })
  const behind = await openTopic(phone, info)
  tap.deaf = true
  await longTurn(topic, 'Missed')
  await topic.control('archive', { archived: true })
  expect((await offload(info)).freed).toBeGreaterThan(0)
  await stack.runner.stop()
  await client.until(() => !client.isRunnerOnline(info.runner))

  tap.deaf = false
  for (const { events } of [...tap.sockets]) events.close(1006)
  await expect.poll(() => tap.socketTo(info.id).received.join()).toContain('offloaded')
  await stack.runner.start()
  await behind.ready()
  expect(textsOf(behind, 'agent')).toEqual(textsOf(topic, 'agent'))
  await client.deleteTopic(info.id)
})

test('counting wakes no topic and writes nothing, and at 80% the command and the runner warn', async () => {
  const before = (await relay.read()).counts
  const { bytes } = await storageUse(client)
  const after = (await relay.read()).counts
  expect(total(after.requests, 'Topic size')).toBe(total(before.requests, 'Topic size'))
  expect(total(after.written, 'Workspace')).toBe(total(before.written, 'Workspace'))

  expect((await json('storage', 'limit', `${Math.round(bytes / 700)}kB`)).warning).toBe(false)
  expect((await json('storage', 'limit', `${Math.round(bytes / 900)}kB`)).warning).toBe(true)
  await stack.runner.restart()
  await expect.poll(() => stack.runner.process.stderr).toMatch(/% of its.*storage offload/)
})

test('a move that dies before or after any call loses nothing, and can be run again', async () => {
  const { info, read, whole } = await archivedTopic(client, 'Crashes')
  const died = new Error('died')
  for (const move of [moves.offload, moves.bringBack]) {
    for (let fatal = 0, isDone = false; !isDone; fatal++) {
      let step = 0
      const dying = await moveOf(info, async (call) => {
        if (step++ === fatal) throw died
        const reply = await call()
        if (step++ === fatal) throw died
        return reply
      })
      isDone = await move(dying).then(
        () => true,
        (error) => void expect(error).toBe(died),
      )
      expect(await read(client)).toEqual(whole)
    }
    expect((await sizeOf(client, info)).offloaded).toBe(move === moves.offload)
  }
})

test.each([
  ['a turn', (topic) => runTurn(topic, 'Hello')],
  ['an upload', (topic) => topic.attach('late.txt', new Blob(['late']))],
])('%s during the copy keeps the topic at the relay', async (title, change) => {
  const { info } = await archivedTopic(client, title)
  const topic = await openTopic(client, info)
  const racing = await moveOf(info, async (call, path) => {
    if (path.endsWith('/free')) await change(topic)
    return call()
  })
  await expect(moves.offload(racing)).rejects.toThrow('changed meanwhile')
  await rm(folderOf(info), { recursive: true })
  await topic.loadAll()
  expect(await sizeOf(client, info)).toMatchObject({ offloaded: false })
})

test('an offloaded topic goes on, and is offloaded again only if its first copy reads back', async () => {
  const { info, read, whole } = await archivedTopic(client, 'Twice')
  await offload(info)
  const topic = await openTopic(client, info)
  await longTurn(topic, 'A second life')
  await topic.control('archive', { archived: true })
  client.closeTopic(topic)
  const grown = await read(client)
  expect(grown.items.slice(0, whole.items.length)).toEqual(whole.items)

  const first = (await readdir(folderOf(info))).find((name) => name.startsWith('log.1.'))
  const path = join(folderOf(info), first)
  const intact = await readFile(path)
  await writeFile(path, intact.subarray(0, 1000))
  expect((await offload(info)).error).toContain('is damaged')
  await expect(bringBack(client, info)).rejects.toThrow('is damaged')
  await expect(read(await stack.client())).rejects.toThrow('cannot read its copy')
  expect(await sizeOf(client, info)).toMatchObject({ offloaded: true, freeable: true })

  await writeFile(path, intact)
  expect((await offload(info)).freed).toBeGreaterThan(300_000)
  expect(await read(client)).toEqual(grown)
  await client.deleteTopic(info.id)
  await expect.poll(() => existsSync(folderOf(info))).toBe(false)
})

test('a reader that resumes from an offloaded row, and a fork, get all of it', async () => {
  const { info } = await archivedTopic(client, 'Resumed')
  const link = client.membership.link(`/topics/${info.id}`, 'viewer', {
    incoming: ToViewer,
    hello: () => ({ type: 'hello' }),
    receive() {},
  })
  await until(() => link.isOnline.value)
  async function rowsFrom(after) {
    const { rows } = await link.request({ type: 'pullNewer', after })
    return rows.length === 0 ? [] : [...rows, ...(await rowsFrom(rows.at(-1).seq))]
  }
  const before = await rowsFrom(1)
  expect((await offload(info)).freed).toBeGreaterThan(0)
  expect(await rowsFrom(1)).toEqual(before)
  link.close()

  const fork = await openTopic(client, await forkTopic(client, await openTopic(client, info)))
  await fork.loadAll()
  expect(textsOf(fork, 'agent')[0]).toContain('The secret of Resumed')
})

test('a short topic gives up its attachments', async () => {
  const { topic, info } = await newTopic(client, 'Short')
  const { blob } = await topic.attach('a.pdf', new Blob(['%PDF-1.4', new Uint8Array(200_000)]))
  await runTurn(topic, 'Hello')
  await topic.control('archive', { archived: true })
  await expect.poll(async () => (await sizeOf(client, info)).freeable).toBe(true)
  expect((await offload(info)).freed).toBeGreaterThan(200_000)
  expect(await topic.readBlob(blob)).toHaveLength(200_008)
  await runTurn(topic, 'Hello again')
})

test('a repeated query moves nothing, and only its runner may free a topic', async () => {
  const { info } = await archivedTopic(client, 'Replay')
  const ask = (ticket) =>
    client.query(info.runner, 'offload', { topic: info.id, back: false, ticket })
  const { ticket } = await ask(undefined)
  expect((await sizeOf(client, info)).offloaded).toBe(false)
  expect(await ask(ticket)).toEqual({})
  await bringBack(client, info)
  await ask(ticket)
  expect((await sizeOf(client, info)).offloaded).toBe(false)
  const path = `/storage/topics/${info.id}/free`
  const freeing = client.membership.api.call('POST', path, z.unknown(), { seq: 1, partCount: 0 })
  await expect(freeing).rejects.toMatchObject({ code: 'forbidden' })
})
