import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nodeCipher } from '../../../runner/home/cipher.ts'
import { webCipher } from '../../../shared/crypto/cipher.ts'
import { randomBytes } from '../../../shared/crypto/secrets.ts'

const key = randomBytes(32)

test.each([
  ['Node', nodeCipher(key), webCipher(key)],
  ['a browser', webCipher(key), nodeCipher(key)],
])(
  'what %s seals opens in the other, unless it is moved, altered or cut',
  async (_, one, other) => {
    await fc.assert(
      fc.asyncProperty(
        fc.uint8Array(),
        fc.string({ unit: 'binary' }),
        fc.nat(),
        async (plain, place, at) => {
          const box = await one.encrypt(plain, place)
          expect(await other.decrypt(box, place)).toEqual(plain)
          const altered = Buffer.from(box, 'base64')
          const cut = altered.toString('base64', 0, at % altered.length)
          altered[at % altered.length] ^= 1
          for (const spoilt of [
            [box, `${place}.`],
            [altered.toString('base64'), place],
            [cut, place],
          ]) {
            await expect(async () => other.decrypt(...spoilt)).rejects.toThrow()
          }
        },
      ),
      { numRuns: 50 },
    )
  },
)
