import { expect, test } from 'vitest'
import { newKeyPair } from '../../../shared/crypto/key-pair.ts'
import { newKey } from '../../../shared/crypto/keyring.ts'
import { acceptGrant, rotate } from '../../../shared/crypto/rotation.ts'
import { evictFromTopics } from '../../../worker/devices/eviction.ts'
import * as rules from '../../../worker/devices/rules.ts'

const keyPair = await newKeyPair()
const keys = [newKey(), newKey(), newKey()]
const devices = [{ id: 'a', card: { name: 'A', publicKey: keyPair.publicKey } }]

async function offer(made, held) {
  const { remaining, history } = await rotate(made, devices)
  return acceptGrant({ id: 'a', keyPair, keys: held }, remaining[0].grant, history)
}

test.each([1, 2, 3])('a device at epoch %i catches up in one step', async (epoch) => {
  expect(await offer(keys, keys.slice(0, epoch))).toEqual([...keys, expect.any(String)])
})

test('a grant made without the keys, or for a lower epoch, is refused', async () => {
  await expect(offer([newKey()], keys.slice(0, 1))).rejects.toThrow('do not follow')
  await expect(offer([keys[0], newKey(), newKey()], keys.slice(0, 2))).rejects.toThrow(
    'do not follow',
  )
  await expect(offer(keys.slice(0, 1), keys)).rejects.toThrow('do not follow')
})

test('the relay refuses what a rotation or a newcomer has overtaken', async () => {
  const invitation = { redeemHash: 'r', wrappedKey: 'k', epoch: 3 }
  const alone = rules.addInvitation(
    rules.admitFirst(rules.EMPTY_REGISTRY, { id: 'a', tokenHash: 'a' }, 0, 3),
    invitation,
    0,
  )
  const joined = rules.redeemInvitation(alone, 'r', { id: 'b', tokenHash: 'b' }, 0).registry
  const rotation = { ...(await rotate(keys, devices)), revoked: [] }
  expect(() => rules.applyRotation(joined, 'a', rotation)).toThrow('just changed')
  const rotated = rules.applyRotation(alone, 'a', rotation)
  expect(() => rules.applyRotation(rotated, 'a', rotation)).toThrow('just changed')
  expect(() => rules.addInvitation(rotated, invitation, 0)).toThrow('just changed')
  expect(() => rules.setCard(rotated, 'a', '3.card')).toThrow('just changed')
})

test('eviction reaches each of 1,000 topics once, with few calls from any one object', async () => {
  const topics = Array.from({ length: 1000 }, (_, index) => `${index}`)
  const reached = []
  const calls = new Map()
  const envOf = (caller) => ({
    TOPIC: {
      getByName: (name) => ({
        evict(eviction, others) {
          calls.set(caller, (calls.get(caller) ?? 0) + 1)
          reached.push(name.split('/').at(-1))
          return evictFromTopics(envOf(name), eviction, others)
        },
      }),
    },
  })
  await evictFromTopics(envOf('worker'), { epoch: 2, revoked: [] }, topics)
  expect(reached.sort()).toEqual(topics.sort())
  expect(Math.max(...calls.values())).toBe(20)
})
