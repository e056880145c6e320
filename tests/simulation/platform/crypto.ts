import { createCipheriv, createDecipheriv, createECDH, createHash, hkdfSync } from 'node:crypto'
import type { Timeline } from '../timeline.ts'

const TAG_BYTES = 16

const copy = (bytes: Uint8Array) => new Uint8Array(bytes).buffer

const inputsOf = (key: Uint8Array, iv: Uint8Array, boundTo: Uint8Array, sealed: Uint8Array) =>
  `${boundTo.length} ${Buffer.concat([key, iv, boundTo, sealed]).latin1Slice()}`

function curve(privateKey: Uint8Array) {
  const ecdh = createECDH('prime256v1')
  ecdh.setPrivateKey(privateKey)
  return ecdh
}

/** WebCrypto with the real ciphers, whose randomness and order of completion come from the seed. */
export function seededCrypto(timeline: Timeline) {
  const { random } = timeline
  // Every party opens each body, and a cipher is dear to set up. A box that differs in any input is
  // not found here, and goes through the cipher.
  const plains = new Map<string, Uint8Array>()
  const eventually =
    (work) =>
    async (...args) => {
      if (random.chance(0.05)) await new Promise((go) => timeline.after(random.between(0, 3), go))
      return work(...args)
    }
  return {
    getRandomValues: (bytes) => random.fill(bytes),
    randomUUID: () =>
      Buffer.from(random.fill(new Uint8Array(16)))
        .toString('hex')
        .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
    // A key is its raw bytes.
    subtle: {
      importKey: eventually((_format, bytes) => bytes),
      exportKey: eventually((_format, key) => copy(key)),
      digest: eventually((_name, bytes) => copy(createHash('sha256').update(bytes).digest())),
      generateKey: eventually(() => {
        const privateKey = random.fill(new Uint8Array(32))
        // Keeps it below the order of the curve.
        privateKey[0] &= 0x7f
        return { privateKey, publicKey: curve(privateKey).getPublicKey() }
      }),
      deriveBits: eventually(({ name, salt, info, public: theirs }, key, bits) =>
        name === 'HKDF'
          ? hkdfSync('sha256', key, salt, info, bits / 8)
          : copy(curve(key).computeSecret(theirs)),
      ),
      encrypt: eventually(({ iv, additionalData }, key, plain) => {
        const cipher = createCipheriv('aes-256-gcm', key, iv).setAAD(additionalData)
        const sealed = Buffer.concat([cipher.update(plain), cipher.final(), cipher.getAuthTag()])
        plains.set(inputsOf(key, iv, additionalData, sealed), plain.slice())
        return sealed
      }),
      decrypt: eventually(({ iv, additionalData }, key, sealed) => {
        const known = plains.get(inputsOf(key, iv, additionalData, sealed))
        if (known) return known
        const decipher = createDecipheriv('aes-256-gcm', key, iv).setAAD(additionalData)
        decipher.setAuthTag(sealed.subarray(-TAG_BYTES))
        const plain = decipher.update(sealed.subarray(0, -TAG_BYTES))
        decipher.final()
        return plain
      }),
    },
  }
}
