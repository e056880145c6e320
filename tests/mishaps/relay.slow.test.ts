import { readdir, readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Miniflare } from 'miniflare'
import { expect, onTestFinished, test } from 'vitest'
import * as z from 'zod/mini'
import { RelayCopy } from '../../runner/features/backup/relay-copy.ts'
import { nodePlatform } from '../../runner/home/platform.ts'
import { workerOptions } from '../../runner/hosting/serve/worker-options.ts'
import { enrolFirstDevice } from '../../shared/client/device/enrol.ts'
import { memoryStore } from '../../shared/client/platform/platform.ts'
import { RelayClient } from '../../shared/client/relay-client.ts'
import { expectMissingFiles } from '../access/page-headers.ts'
import { scratchStack } from '../runner/cli/support.ts'
import { BIN } from '../support/processes.ts'
import { scripted } from '../support/scripted-agent.ts'
import { newTopic, runTurn } from '../support/topics.ts'

/** The built Worker, whose topics cannot be written: each id fails in its own way. */
const BROKEN_RELAY = `
  import { Topic as Built } from './index.js'
  export { default, Devices, Workspace } from './index.js'
  const ERRORS = {
    bug: () => new TypeError('Cannot read private words\\n    at private words'),
    busy: () => new Error('database is locked: SQLITE_BUSY'),
    full: () => new Error('database or disk is full: SQLITE_FULL'),
  }
  export class Topic extends Built {
    constructor(ctx, env) {
      super(ctx, env)
      ctx.storage.transactionSync = function brokenWrite() {
        throw ERRORS[ctx.id.name.split('/').at(-1)]()
      }
    }
  }`

test('an unexpected exception is logged with its stack and no content, and is told apart', async () => {
  const dist = join(BIN, '../..')
  const module = (name, contents) => ({
    type: 'ESModule',
    path: join(dist, 'worker', name),
    contents,
  })
  const log: string[] = []
  const miniflare = new Miniflare({
    ...workerOptions(dist, 'secret'),
    modules: [
      module('broken.js', BROKEN_RELAY),
      module('index.js', await readFile(join(dist, 'worker', 'index.js'), 'utf8')),
    ],
    host: '127.0.0.1',
    port: 0,
    cf: false,
    handleRuntimeStdio(...streams) {
      for (const stream of streams) stream.on('data', (chunk) => log.push(String(chunk)))
    },
  })
  onTestFinished(() => miniflare.dispose())
  const platform = nodePlatform({ store: memoryStore() })
  await enrolFirstDevice(platform, {
    url: (await miniflare.ready).origin,
    secret: 'secret',
    name: 'Test',
  })
  const client = await RelayClient.open(platform)
  onTestFinished(() => client.close())
  await client.ready()
  const write = (id) =>
    client.membership.api.call('POST', `/transfer/topics/${id}/write`, z.unknown(), {
      type: 'log',
      rows: [],
    })

  await expect(write('full')).rejects.toMatchObject({
    code: 'quota',
    message: expect.stringMatching(/storage is full.*local relay's disk/),
  })
  await expect(write('busy')).rejects.toMatchObject({
    code: 'storage',
    unexpected: false,
    message: expect.stringContaining('cannot save just now'),
  })
  // 0.1.0 keeps a command only if the code is one that it knows to retry.
  const refusal = {
    code: 'storage',
    unexpected: true,
    message: expect.stringMatching(/^The relay failed unexpectedly \(TypeError\)/),
  }
  await expect(write('bug')).rejects.toMatchObject(refusal)
  await expect(client.deleteTopic('bug')).rejects.toMatchObject(refusal)

  await expect.poll(() => log.join('')).toMatch(/brokenWrite.*writeTopic.*brokenWrite.*destroy/s)
  expect(log.join('').match(/Unexpected \w+/g)).toEqual(Array(2).fill('Unexpected TypeError'))
  expect(log.join('')).not.toContain('private words')
})

test('a local relay frees the disk of a deleted topic, and has no page for a missing file', async () => {
  const stack = await scratchStack({ codingAgents: [scripted] })
  await expectMissingFiles((path) => fetch(stack.url + path))
  const client = await stack.client()
  const { topic, info } = await newTopic(client)
  await runTurn(topic, 'Hello')
  await topic.attach('large.pdf', new Blob(['%PDF-1.4', new Uint8Array(4_000_000)]))
  async function bytesOfTopics() {
    const folder = join(stack.relayData, 'pharo-relay-Topic')
    const files = await Promise.allSettled(
      (await readdir(folder)).map((name) => stat(join(folder, name))),
    )
    return files.reduce((sum, { value }) => sum + (value?.size ?? 0), 0)
  }
  expect(await bytesOfTopics()).toBeGreaterThan(4_000_000)

  await client.deleteTopic(info.id)
  await expect.poll(bytesOfTopics).toBeLessThan(500_000)
  const copy = new RelayCopy(client.membership)
  expect(await copy.state(info.id)).toMatchObject({ deleted: true, seq: 0 })
  await stack.relay.restart()
  expect(await copy.write(info.id, { type: 'log', rows: [] })).toBe('deleted')
  // A refusal keeps its code on its way out of the object.
  await expect(copy.write('other', { type: 'nonsense' })).rejects.toMatchObject({ code: 'invalid' })
})

test.runIf(process.platform === 'linux')(
  'a start that fails on an old system says what workerd needs',
  async () => {
    const stack = await scratchStack()
    const workerd = join(stack.dir, 'workerd')
    await writeFile(workerd, '#!/bin/sh\necho "version GLIBC_2.35 not found" >&2\nexit 1\n', {
      mode: 0o755,
    })
    const oldSystem = join(stack.dir, 'old-system.cjs')
    await writeFile(
      oldSystem,
      "process.report.getReport = () => ({ header: { glibcVersionRuntime: '2.31' } })",
    )
    const env = { MINIFLARE_WORKERD_PATH: workerd, NODE_OPTIONS: `--require ${oldSystem}` }
    const { code, stderr } = await stack.spawn(['serve', '--port', '0'], env).result()
    expect(stderr).toContain('needs glibc 2.35 or later, and this system has 2.31')
    expect(code).toBe(1)
  },
)
