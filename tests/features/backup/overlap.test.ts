import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { PAGES_AHEAD, readAhead, TOPICS_AT_ONCE } from '../../../runner/features/backup/overlap.ts'
import { copyPages } from '../../../runner/features/backup/transfer.ts'
import { BATCH_TOPICS } from '../../../shared/protocol/transfer.ts'

/** Copies topics of these sizes from a source that, like a file, can only be read in order. */
function copying(
  sizes: number[],
  verdictOf = (_id: string) => 'taken',
  takesWhole = (_id: string) => false,
) {
  const seen = { written: sizes.map((): number[] => []), now: 0, most: 0, batches: [] as number[] }
  let reading: number
  async function* pages(topic: number) {
    for (let index = 0; index < sizes[topic]; index++) {
      expect(reading).toBe(topic)
      yield { index }
    }
  }
  async function* topics() {
    for (reading = 0; reading < sizes.length; reading++) {
      yield await readAhead(`${reading}`, pages(reading))
    }
  }
  const write = async (id: string, { index }) => {
    seen.most = Math.max(seen.most, ++seen.now)
    for (let turns = 0; turns <= Number(id) % 3; turns++) await nextTurn()
    seen.now--
    seen.written[id].push(index)
    return verdictOf(id)
  }
  const writeWhole = async (batch) => {
    seen.batches.push(batch.length)
    return batch.map(({ id, pages }) => {
      if (!takesWhole(id)) return null
      seen.written[id].push(...pages.map(({ index }) => index))
      return { verdict: verdictOf(id), seq: 0 }
    })
  }
  return { seen, result: copyPages(topics(), sizes.length, { write, writeWhole }, () => {}) }
}

const upTo = (length: number) => Array.from({ length }, (_, index) => index)

test('several topics are written at once, each in order, whatever their sizes', async () => {
  const sizes = [...Array(BATCH_TOPICS * 10).fill(3), PAGES_AHEAD * 3, 1, PAGES_AHEAD, 2]
  const { seen, result } = copying(sizes)
  expect((await result).copied).toEqual(upTo(sizes.length).map(String))
  expect(seen.written).toEqual(sizes.map(upTo))
  expect(seen.most).toBe(TOPICS_AT_ONCE)
})

test('small topics share requests, and one that a batch leaves out goes page by page', async () => {
  const sizes = [...Array(BATCH_TOPICS + 2).fill(3), PAGES_AHEAD * 3, 1]
  const { seen, result } = copying(sizes, undefined, (id) => id !== '4')
  expect((await result).copied).toEqual(upTo(sizes.length).map(String))
  expect(seen.written).toEqual(sizes.map(upTo))
  expect(seen.batches).toEqual([BATCH_TOPICS, 2, 1])
})

test('a refusal ends only its own topic', async () => {
  const { seen, result } = copying([3, 20, 3, 0], (id) => (id === '1' ? 'movedOn' : 'taken'))
  expect(await result).toEqual({ copied: ['0', '2'], movedOn: ['1'], deleted: ['3'] })
  expect(seen.written).toEqual([3, 1, 3, 0].map(upTo))
})

test('a failure is thrown once no write is under way', async () => {
  const { seen, result } = copying(Array(BATCH_TOPICS * 10).fill(3), (id) => {
    if (id === '3') throw new Error('The relay is full')
    return 'taken'
  })
  await expect(result).rejects.toThrow('The relay is full')
  expect(seen.now).toBe(0)
  expect(seen.written.at(-1)).toEqual([])
})
