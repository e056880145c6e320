import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FileStore } from '../../../runner/home/file-store.ts'
import { Home } from '../../../runner/home/home.ts'
import { lockHome } from '../../../runner/home/lock.ts'
import { memoryStore } from '../../../shared/client/platform/platform.ts'
import { scratchStack } from './support.ts'

test('the file store behaves as a map, whatever its keys, even when no write is awaited', async () => {
  const { dir } = await scratchStack()
  const key = fc.string({ unit: fc.constantFrom('a', 'A', '/', '.', '_', 'é'), maxLength: 3 })
  const steps = fc.array(fc.tuple(fc.constantFrom('set', 'set', 'delete'), key, fc.nat()))
  let run = 0
  const behavesAsMap = fc.asyncProperty(steps, key, async (writes, prefix) => {
    const stores = [new FileStore(join(dir, `store${run++}`)), memoryStore()]
    for (const store of stores)
      for (const [method, name, value] of writes) void store[method](name, value)
    const read = async (store) => [await store.get(prefix), (await store.values(prefix)).sort()]
    expect(await read(stores[0])).toEqual(await read(stores[1]))
  })
  await fc.assert(behavesAsMap, { numRuns: 30 })
})

test('stores that share a folder never read a mix of their writes', async () => {
  const { dir } = await scratchStack()
  const values = ['a', 'b', 'c'].map((letter) => letter.repeat(600_000))
  const writeAndRead = async (value) => {
    const store = new FileStore(dir)
    for (let round = 0; round < 5; round++) {
      await store.set('key', value)
      expect(values.includes((await store.get('key')) as string)).toBe(true)
    }
  }
  await Promise.all(values.map(writeAndRead))
})

test.each(['short', 'long'.repeat(40)])(
  'a lock has one holder at most, until released',
  async (name) => {
    const home = await Home.create(join((await scratchStack()).dir, name))
    const attempts = await Promise.allSettled([1, 2, 3].map(() => lockHome(home, 'runner')))
    const locks = attempts.flatMap((attempt) =>
      attempt.status === 'fulfilled' ? [attempt.value] : [],
    )
    expect(locks.length).toBeLessThanOrEqual(1)
    const lock = locks[0] ?? (await lockHome(home, 'runner'))
    await expect(lockHome(home, 'runner')).rejects.toThrow(`process ${process.pid}`)
    await lock.release()
    await (await lockHome(home, 'runner')).release()
  },
)
