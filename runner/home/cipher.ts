import { createCipheriv, createDecipheriv, createSecretKey, randomFillSync } from 'node:crypto'
import { type CipherFor, NONCE_BYTES } from '../../shared/crypto/cipher.ts'

const ALGORITHM = 'aes-256-gcm'
const TAG_BYTES = 16

/** Node's WebCrypto goes through the thread pool, which takes longer than sealing a small body. */
export const nodeCipher: CipherFor = (raw) => {
  const key = createSecretKey(raw)
  return {
    encrypt(plain, boundTo) {
      const nonce = randomFillSync(Buffer.allocUnsafe(NONCE_BYTES))
      const cipher = createCipheriv(ALGORITHM, key, nonce).setAAD(Buffer.from(boundTo))
      const parts = [nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]
      return Buffer.concat(parts).toString('base64')
    },
    decrypt(box, boundTo) {
      const bytes = Buffer.from(box, 'base64')
      const nonce = bytes.subarray(0, NONCE_BYTES)
      const sealed = bytes.subarray(NONCE_BYTES)
      const decipher = createDecipheriv(ALGORITHM, key, nonce, { authTagLength: TAG_BYTES })
      decipher.setAAD(Buffer.from(boundTo)).setAuthTag(sealed.subarray(-TAG_BYTES))
      const plain = decipher.update(sealed.subarray(0, -TAG_BYTES))
      decipher.final()
      return new Uint8Array(plain.buffer, plain.byteOffset, plain.length)
    },
  }
}
