import { expect, test } from 'vitest'
import {
  addInvitation,
  admitFirst,
  EMPTY_REGISTRY,
  redeemInvitation,
} from '../../../worker/devices/rules.ts'

const device = (id) => ({ id, tokenHash: `hash-${id}` })
const invited = addInvitation(
  admitFirst(EMPTY_REGISTRY, device('a'), 0),
  { redeemHash: 'r', wrappedKey: 'k', epoch: 1 },
  0,
)

test('only the first claim counts, and its device may repeat it', () => {
  expect(admitFirst(invited, device('a'), 1)).toBe(invited)
  expect(() => admitFirst(invited, device('b'), 1)).toThrow('already been claimed')
})

test('an invitation works once, and again only for the same joiner', () => {
  const { registry } = redeemInvitation(invited, 'r', device('b'), 1)
  expect(redeemInvitation(registry, 'r', device('b'), 2).registry.members).toHaveLength(2)
  expect(() => redeemInvitation(registry, 'r', device('c'), 2)).toThrow('already been used')
  expect(() => redeemInvitation(registry, 'r', { id: 'b', tokenHash: 'other' }, 2)).toThrow(
    'already been used',
  )
})

test('an invitation lasts ten minutes', () => {
  expect(redeemInvitation(invited, 'r', device('b'), 599_999).wrappedKey).toBe('k')
  expect(() => redeemInvitation(invited, 'r', device('b'), 600_000)).toThrow('expired')
})

test("a joiner cannot take another device's id", () => {
  expect(() => redeemInvitation(invited, 'r', { id: 'a', tokenHash: 'x' }, 1)).toThrow(
    'has that id',
  )
})
