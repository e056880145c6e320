import { LRUCache } from 'lru-cache'
import { expect, test } from 'vitest'
import { fitResult } from '../../../runner/features/sync/describe.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'

test('a result too long for a command lists what fits, and counts the rest', () => {
  const all = Array.from({ length: 5500 }, (_, n) => ({
    ...({ id: '0123456789abcdef', package: 'Shop', side: 'image', change: 'added' } as const),
    name: `Ítem${n}>>total`,
    diff: '+ ^ 0',
  }))
  const resultOf = (list) => ({
    applied: list,
    after: { dir: '', packages: [], differences: list },
  })
  const fitted = fitResult(resultOf(all))
  expect(Buffer.byteLength(JSON.stringify(fitted))).toBeLessThan(LIMITS.commandBytes)
  expect(fitted.applied.length).toBeGreaterThan(1000)
  expect(fitted.applied.length + fitted.unlisted.applied).toBe(all.length)
  expect(fitted.after.differences.length + fitted.unlisted.after).toBe(all.length)
  expect(fitResult(resultOf(all.slice(0, 9)))).toEqual(resultOf(all.slice(0, 9)))
})

test('what is remembered between looks is bounded, and the least used goes first', () => {
  const recent = new LRUCache({ maxSize: 10 })
  recent.set('a', 1, { size: 4 })
  recent.set('b', 2, { size: 4 })
  recent.get('a')
  recent.set('c', 3, { size: 4 })
  expect(['a', 'b', 'c'].map((key) => recent.get(key))).toEqual([1, undefined, 3])
  recent.set('huge', 4, { size: 11 })
  expect(recent.get('huge')).toBeUndefined()
})
