import { expect, test } from 'vitest'
import { CACHED_TOPICS, SAVE_EVERY_MS } from '../../shared/client/platform/cache-store.ts'
import { CACHED_CHARS, OfflineCache } from '../../shared/client/platform/offline-cache.ts'
import { memoryStore } from '../../shared/client/platform/platform.ts'
import { FakeClock } from '../support/fake-clock.ts'

const idOf = (n: number) => `topic-number-${n}`
const row = (seq: number, size = 40) => ({ seq, body: `1.${'A'.repeat(size - 2)}` })

function setUp(store = memoryStore()) {
  const clock = new FakeClock()
  const cache = new OfflineCache(store, clock)
  const saved = async (n: number) =>
    (await new OfflineCache(store, clock).readTopic(idOf(n)))?.rows.map(({ seq }) => seq)
  return { store, clock, cache, saved }
}

test('a copy is the end of the log, bounded in size and without gaps', async () => {
  const { clock, cache, saved } = setUp()
  const recorder = cache.record(idOf(0))
  for (let seq = 1; seq <= 9; seq++) recorder.noteRow(row(seq, CACHED_CHARS / 4))
  await clock.advance(SAVE_EVERY_MS)
  expect(await saved(0)).toEqual([6, 7, 8, 9])
  recorder.noteRow(row(20))
  await cache.flush()
  expect(await saved(0)).toEqual([20])
})

test('the topic seen longest ago makes room, and a deleted one goes at once', async () => {
  const { clock, cache, saved } = setUp()
  for (let n = 0; n <= CACHED_TOPICS; n++) {
    cache.record(idOf(n)).noteRow(row(1))
    await clock.advance(SAVE_EVERY_MS)
  }
  cache.noteList({ type: 'topicDeleted', id: idOf(2) })
  await cache.flush()
  expect(await Promise.all([0, 1, 2, 3].map(saved))).toEqual([undefined, [1], undefined, [1]])
})

test('a copy of another version is ignored', async () => {
  const { store, cache, saved } = setUp()
  cache.record(idOf(0)).noteRow(row(1))
  await cache.flush()
  const key = `cache/copy/${idOf(0)}`
  expect(await saved(0)).toEqual([1])
  await store.set(key, { ...((await store.get(key)) as object), version: 2 })
  expect(await saved(0)).toBeUndefined()
})

test('in a full store the cache gives up its room, and touches nothing else', async () => {
  const { store, cache } = setUp()
  await store.set('outbox/letter', 'unsent')
  cache.record(idOf(0)).noteRow(row(1))
  await cache.flush()
  store.set = () => Promise.reject(new Error('QuotaExceededError'))
  cache.record(idOf(1)).noteRow(row(1))
  await cache.flush()
  expect(await store.values('')).toEqual(['unsent'])
})
