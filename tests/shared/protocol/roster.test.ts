import { expect, test } from 'vitest'
import { claim, EMPTY_ROSTER, invite, join } from '../../../worker/devices/roster.ts'

const device = (id) => ({ id, tokenHash: `hash-${id}` })
const invited = invite(
  claim(EMPTY_ROSTER, device('a'), 0),
  { redeemHash: 'r', wrappedKey: 'k', epoch: 1 },
  0,
)

test('only the first claim counts, and its device may repeat it', () => {
  expect(claim(invited, device('a'), 1)).toBe(invited)
  expect(() => claim(invited, device('b'), 1)).toThrow('already been claimed')
})

test('an invitation works once, and again only for the same joiner', () => {
  const { roster } = join(invited, 'r', device('b'), 1)
  expect(join(roster, 'r', device('b'), 2).roster.members).toHaveLength(2)
  expect(() => join(roster, 'r', device('c'), 2)).toThrow('already been used')
  expect(() => join(roster, 'r', { id: 'b', tokenHash: 'other' }, 2)).toThrow('already been used')
})

test('an invitation lasts ten minutes', () => {
  expect(join(invited, 'r', device('b'), 599_999).wrappedKey).toBe('k')
  expect(() => join(invited, 'r', device('b'), 600_000)).toThrow('expired')
})

test("a joiner cannot take another device's id", () => {
  expect(() => join(invited, 'r', { id: 'a', tokenHash: 'x' }, 1)).toThrow('has that id')
})
