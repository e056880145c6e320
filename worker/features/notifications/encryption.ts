// Web Push's message encryption: RFC 8291, as one record of RFC 8188's `aes128gcm`.
import type { PushSubscription } from '../../../shared/protocol/push.ts'
import { type Bytes, concatBytes, fromBase64, toUtf8 } from '../../../shared/support/bytes.ts'

const CURVE = { name: 'ECDH', namedCurve: 'P-256' }
const SALT_BYTES = 16
const AUTH_BYTES = 16
const POINT_BYTES = 65
const TAG_BYTES = 16
/** The most that a push service has to take. */
const BODY_BYTES = 4096
const LAST_RECORD = 2

/** The body of a push that only the holder of `keys` can read. If padded, it is 4,096 bytes. */
export async function encrypt(
  plaintext: Bytes,
  keys: PushSubscription['keys'],
  { padded }: { padded: boolean },
): Promise<Bytes> {
  const salt = crypto.getRandomValues(new Uint8Array(SALT_BYTES))
  const { point, secret } = await agree(fromBase64(keys.p256dh), fromBase64(keys.auth))
  const header = concatBytes([salt, uint32(BODY_BYTES), Uint8Array.of(point.length), point])

  const room = BODY_BYTES - header.length - TAG_BYTES
  if (plaintext.length >= room) throw new RangeError(`A push holds at most ${room - 1} bytes.`)
  const record = new Uint8Array(padded ? room : plaintext.length + 1)
  record.set(plaintext)
  record[plaintext.length] = LAST_RECORD

  const keyBytes = await hkdf(secret, salt, toUtf8('Content-Encoding: aes128gcm\0'), 16)
  const iv = await hkdf(secret, salt, toUtf8('Content-Encoding: nonce\0'), 12)
  const key = await crypto.subtle.importKey('raw', keyBytes, 'AES-GCM', false, ['encrypt'])
  const sealed = await crypto.subtle.encrypt({ name: 'AES-GCM', iv }, key, record)
  return concatBytes([header, new Uint8Array(sealed)])
}

/** A fresh public point of ours, and the secret that the receiver can derive from it. */
async function agree(receiver: Bytes, auth: Bytes): Promise<{ point: Bytes; secret: Bytes }> {
  if (receiver.length !== POINT_BYTES || auth.length !== AUTH_BYTES) {
    throw new RangeError("A subscription's keys have the wrong length.")
  }
  const theirs = await crypto.subtle.importKey('raw', receiver, CURVE, false, [])
  const ours = (await crypto.subtle.generateKey(CURVE, false, ['deriveBits'])) as CryptoKeyPair
  const point = new Uint8Array(
    (await crypto.subtle.exportKey('raw', ours.publicKey)) as ArrayBuffer,
  )
  // Not inline, since the Workers types misspell `public` as `$public`.
  const exchange = { name: 'ECDH', public: theirs }
  const shared = new Uint8Array(await crypto.subtle.deriveBits(exchange, ours.privateKey, 256))
  const info = concatBytes([toUtf8('WebPush: info\0'), receiver, point])
  return { point, secret: await hkdf(shared, auth, info, 32) }
}

async function hkdf(secret: Bytes, salt: Bytes, info: Bytes, length: number): Promise<Bytes> {
  const key = await crypto.subtle.importKey('raw', secret, 'HKDF', false, ['deriveBits'])
  const derivation = { name: 'HKDF', hash: 'SHA-256', salt, info }
  return new Uint8Array(await crypto.subtle.deriveBits(derivation, key, length * 8))
}

function uint32(value: number): Bytes {
  const bytes = new Uint8Array(4)
  new DataView(bytes.buffer).setUint32(0, value)
  return bytes
}
