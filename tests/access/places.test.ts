import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Keyring, newKey } from '../../shared/crypto/keyring.ts'
import { places } from '../../shared/crypto/places.ts'
import { toUtf8 } from '../../shared/support/bytes.ts'
import { spoil } from './bending.ts'

// Few names, so that places often differ in one part only, or in where one part ends.
const name = fc.constantFrom('a', 'b', '1', 'a1', '11')

test.each(Object.keys(places))('a sealed %s opens only whole, in its own place', async (kind) => {
  const key = newKey()
  // One key for both epochs, so that only the binding can tell them apart.
  const keyring = new Keyring([key, key])
  const names = fc.tuple(name, name, name)
  const property = fc.asyncProperty(names, name, fc.nat(), async (own, stranger, where) => {
    const place = places[kind](...own)
    const sealed = await keyring.sealBytes(place, toUtf8('secret'))
    await keyring.openBytes(place, sealed)

    const otherKinds = Object.keys(places).filter((other) => other !== kind)
    const parts = own.slice(0, places[kind].length)
    const attempts = [
      [place, spoil(sealed, where)],
      [place, sealed.replace(/^2/, '1')],
      ...otherKinds.map((other) => [places[other](...own), sealed]),
      ...parts.flatMap((part, index) =>
        part === stranger ? [] : [[places[kind](...own.with(index, stranger)), sealed]],
      ),
    ]
    const results = await Promise.allSettled(attempts.map((each) => keyring.openBytes(...each)))
    expect(results.map(({ reason }) => reason?.code)).toEqual(attempts.map(() => 'forbidden'))
  })
  await fc.assert(property, { numRuns: 10 })
})
