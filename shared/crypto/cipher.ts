import { type Bytes, concatBytes, fromBase64, toBase64, toUtf8 } from '../support/bytes.ts'
import { randomBytes } from './secrets.ts'

export const NONCE_BYTES = 12

/** AES-256-GCM under one key. A box is the base64 of a nonce, the ciphertext and a 16-byte tag. */
export interface Cipher {
  encrypt(plain: Bytes, boundTo: string): string | Promise<string>
  /** Throws if the box was altered, or bound to something else. */
  decrypt(box: string, boundTo: string): Bytes | Promise<Bytes>
}

export type CipherFor = (key: Bytes) => Cipher

export const webCipher: CipherFor = (raw) => {
  const key = crypto.subtle.importKey('raw', raw, 'AES-GCM', false, ['encrypt', 'decrypt'])
  return {
    async encrypt(plain, boundTo) {
      const nonce = randomBytes(NONCE_BYTES)
      const sealed = await crypto.subtle.encrypt(gcm(nonce, boundTo), await key, plain)
      return toBase64(concatBytes([nonce, new Uint8Array(sealed)]))
    },
    async decrypt(box, boundTo) {
      const imported = await key
      const bytes = fromBase64(box)
      const params = gcm(bytes.subarray(0, NONCE_BYTES), boundTo)
      return new Uint8Array(
        await crypto.subtle.decrypt(params, imported, bytes.subarray(NONCE_BYTES)),
      )
    },
  }
}

function gcm(iv: Bytes, boundTo: string): { name: string; iv: Bytes; additionalData: Bytes } {
  return { name: 'AES-GCM', iv, additionalData: toUtf8(boundTo) }
}
