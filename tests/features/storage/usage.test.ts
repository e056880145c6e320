import { expect, test } from 'vitest'
import {
  describeUse,
  formatBytes,
  isNearlyFull,
  parseLimit,
} from '../../../shared/features/storage/usage.ts'

const use = (bytes, limit, unmeasured = 0) => ({ bytes, limit, unmeasured, local: false })

test('the warning starts at 80% of the limit, and the figure never rounds up to it', () => {
  expect(isNearlyFull(use(4e9, 5e9))).toBe(true)
  expect(isNearlyFull(use(4e9 - 1, 5e9))).toBe(false)
  expect(isNearlyFull(use(9e12, null))).toBe(false)
  expect(describeUse(use(3.99e9, 5e9))).toBe('The relay stores 3.99 GB, 79% of its 5 GB.')
  expect(describeUse(use(512, null, 2))).toBe('The relay stores at least 512 B, and has no limit.')
})

test.each([
  ['20GB', 20e9],
  [' 1.5 tb ', 1.5e12],
  ['500 mb', 5e8],
  ['None', null],
  [formatBytes(64e3), 64e3],
])('the limit %j is read', (text, bytes) => {
  expect(parseLimit(text)).toBe(bytes)
})

test.each(['', '20', '0GB', '-1GB', '1,5 GB', '5 GiB', '99999999TB'])('%j is refused', (text) => {
  expect(() => parseLimit(text)).toThrow('such as 20 GB')
})
