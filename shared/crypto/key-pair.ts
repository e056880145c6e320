import * as z from 'zod/mini'
import { type Bytes, fromBase64, toBase64 } from '../support/bytes.ts'

/** A device's ECDH keys in base64 (raw, PKCS #8), for which new workspace keys are wrapped. */
export const KeyPair = z.object({ publicKey: z.string(), privateKey: z.string() })
export type KeyPair = z.infer<typeof KeyPair>

const CURVE = { name: 'ECDH', namedCurve: 'P-256' }

export async function newKeyPair(): Promise<KeyPair> {
  const pair = await crypto.subtle.generateKey(CURVE, true, ['deriveBits'])
  return {
    publicKey: toBase64(new Uint8Array(await crypto.subtle.exportKey('raw', pair.publicKey))),
    privateKey: toBase64(new Uint8Array(await crypto.subtle.exportKey('pkcs8', pair.privateKey))),
  }
}

/** The secret that the owners of two key pairs share. */
export async function agree(own: KeyPair, publicKey: string): Promise<Bytes> {
  const [mine, theirs] = await Promise.all([
    crypto.subtle.importKey('pkcs8', fromBase64(own.privateKey), CURVE, false, ['deriveBits']),
    crypto.subtle.importKey('raw', fromBase64(publicKey), CURVE, false, []),
  ])
  const params = { name: CURVE.name, public: theirs }
  return new Uint8Array(await crypto.subtle.deriveBits(params, mine, 256))
}
