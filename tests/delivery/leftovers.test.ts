import { randomUUID } from 'node:crypto'
import { mkdtemp, readdir, rm, utimes, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Home } from '../../runner/home/home.ts'
import { nodePlatform } from '../../runner/home/platform.ts'
import { enrolFirstDevice } from '../../shared/client/device/enrol.ts'
import { memoryStore } from '../../shared/client/platform/platform.ts'

test('a start removes the drafts that a killed process left, and no other file', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'leftovers-'))
  onTestFinished(() => rm(dir, { recursive: true }))
  await (await Home.create(dir)).store.set('kept', 1)
  const folder = join(dir, 'store')
  const [abandoned, inUse] = [1, 2].map(() => `identity.json.${randomUUID()}.tmp`)
  for (const name of [abandoned, inUse, 'notes.tmp']) await writeFile(join(folder, name), '{}')
  for (const name of [abandoned, 'kept.json', 'notes.tmp']) await utimes(join(folder, name), 0, 0)
  await Home.create(dir)
  expect((await readdir(folder)).sort()).toEqual([inUse, 'kept.json', 'notes.tmp'])
})

test('a device that died as it finished pairing gets a new token when it pairs again', async () => {
  const store = { ...memoryStore(), delete: () => Promise.reject(new Error('killed')) }
  const platform = { ...nodePlatform({ store }), fetch: async () => Response.json({}) }
  const pair = async () => {
    const relay = { url: 'http://127.0.0.1', secret: 'secret', name: 'Laptop' }
    await expect(enrolFirstDevice(platform, relay)).rejects.toThrow('killed')
    return store.get('identity')
  }
  const first = await pair()
  expect((await pair()).token).not.toBe(first.token)
})
