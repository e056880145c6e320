import fc from 'fast-check'
import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { Keyring, newKey } from '../../../shared/crypto/keyring.ts'
import { formatPairingLink, parsePairingLink } from '../../../shared/crypto/pairing.ts'
import { places } from '../../../shared/crypto/places.ts'
import { randomSecret } from '../../../shared/crypto/secrets.ts'
import { fromBase64, toBase64 } from '../../../shared/support/bytes.ts'

const keys = [newKey(), newKey()]
const keyring = new Keyring(keys)
const place = places.row('topic', 7)

test('any text comes back from its seal as it was', () =>
  fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary' }), async (text) => {
      expect(await keyring.open(place, await keyring.seal(place, text), z.string())).toBe(text)
    }),
  ))

test('a seal with any bit changed does not open', async () => {
  const bytes = fromBase64((await keyring.seal(place, 'text')).slice(2))
  for (let index = 0; index < bytes.length; index++) {
    const altered = bytes.map((byte, at) => (at === index ? byte ^ 1 : byte))
    expect(await keyring.tryOpen(place, `2.${toBase64(altered)}`, z.string())).toBeUndefined()
  }
})

test.each([
  ['topic', places.row('other', 7)],
  ['id', places.row('topic', 8)],
  ['kind', places.command('topic', '7')],
])('a seal does not open under another %s', async (_, elsewhere) => {
  const sealed = await keyring.seal(place, 'text')
  await expect(keyring.open(elsewhere, sealed, z.string())).rejects.toThrow('does not open')
})

test('old epochs stay readable, and old keys open nothing new', async () => {
  const older = new Keyring([keys[0]])
  expect(await keyring.open(place, await older.seal(place, 'old'), z.string())).toBe('old')
  expect(await older.tryOpen(place, await keyring.seal(place, 'new'), z.string())).toBeUndefined()
})

test('a pairing link is found in pasted text, and a cut one is refused', () => {
  const link = { url: 'https://relay.example', secret: randomSecret() }
  const text = formatPairingLink(link)
  expect(parsePairingLink(` Open "${text}"\n`)).toEqual(link)
  expect(() => parsePairingLink(text.slice(0, -1))).toThrow('not a whole pairing link')
})
