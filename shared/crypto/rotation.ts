import * as z from 'zod/mini'
import type { DeviceCard, Grant, Rotation } from '../protocol/http.ts'
import { Problem } from '../protocol/problem.ts'
import { toBase64 } from '../support/bytes.ts'
import { agree, type KeyPair, newKeyPair } from './key-pair.ts'
import { Keyring, Keys, newKey } from './keyring.ts'
import { places } from './places.ts'
import { derive } from './secrets.ts'

/** Makes the key that follows `keys`, and wraps it for each device that remains. */
export async function rotate(
  keys: Keys,
  devices: readonly { id: string; card: DeviceCard }[],
): Promise<Omit<Rotation, 'revoked'>> {
  const key = newKey()
  const next = new Keyring([...keys, key])
  const remaining = await Promise.all(
    devices.map(async ({ id, card }) => {
      const ephemeral = await newKeyPair()
      const sealed = await (await wrapper(ephemeral, card.publicKey)).seal(places.grant(id), key)
      const grant = { publicKey: ephemeral.publicKey, key: sealed }
      return { id, grant, card: await next.seal(places.device(id), card) }
    }),
  )
  const history = await new Keyring([key]).seal(places.history(), keys)
  return { epoch: next.epoch, history, remaining }
}

/**
 * All keys up to the granted one, however many rotations the device has missed. Anyone can make a
 * grant, but only a holder of the device's keys can seal them under the granted key.
 */
export async function acceptGrant(
  { id, keyPair, keys }: { id: string; keyPair: KeyPair; keys: Keys },
  grant: Grant,
  history: string,
): Promise<Keys> {
  const unwrapper = await wrapper(keyPair, grant.publicKey)
  const key = await unwrapper.open(places.grant(id), grant.key, z.string())
  const offered = [...(await new Keyring([key]).open(places.history(), history, Keys)), key]
  if (keys.every((known, index) => offered[index] === known)) return offered
  const message = "The relay offered keys that do not follow this device's, and they were refused."
  throw new Problem('forbidden', message)
}

async function wrapper(own: KeyPair, publicKey: string): Promise<Keyring> {
  return new Keyring([toBase64(await derive(await agree(own, publicKey), 'key grant'))])
}
