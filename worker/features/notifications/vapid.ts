import { fromBase64, toBase64Url, toUtf8 } from '../../../shared/support/bytes.ts'
import { PrefixedStore } from './prefixed-store.ts'

export interface VapidKey {
  readonly publicKey: string
  readonly privateKey: string
}

const CURVE = { name: 'ECDSA', namedCurve: 'P-256' }
/** Half of the most that RFC 8292 allows, so that a service's clock may differ from ours. */
const VALID_SECONDS = 12 * 60 * 60

/** Made on first use and never changed, since every subscription is bound to it. */
export async function vapidKey(kv: SyncKvStorage): Promise<VapidKey> {
  const keys = new PrefixedStore<VapidKey>(kv, 'key')
  if (!keys.get('vapid')) {
    const fresh = await generate()
    // Another request may have made one meanwhile, and given it out.
    if (!keys.get('vapid')) keys.put('vapid', fresh)
  }
  return keys.get('vapid') as VapidKey
}

/** RFC 8292's `Authorization` header, which tells the push service at `endpoint` who sends. */
export async function vapidAuthorization(
  key: VapidKey,
  endpoint: string,
  contact: string,
): Promise<string> {
  const exp = Math.floor(Date.now() / 1000) + VALID_SECONDS
  const claims = { aud: new URL(endpoint).origin, exp, sub: contact }
  const signed = [{ typ: 'JWT', alg: 'ES256' }, claims]
    .map((part) => toBase64Url(toUtf8(JSON.stringify(part))))
    .join('.')
  const algorithm = { name: 'ECDSA', hash: 'SHA-256' }
  const signature = await crypto.subtle.sign(algorithm, await signingKey(key), toUtf8(signed))
  return `vapid t=${signed}.${toBase64Url(new Uint8Array(signature))}, k=${key.publicKey}`
}

function signingKey({ publicKey, privateKey }: VapidKey): Promise<CryptoKey> {
  const point = fromBase64(publicKey)
  const [x, y] = [toBase64Url(point.subarray(1, 33)), toBase64Url(point.subarray(33))]
  const jwk = { kty: 'EC', crv: 'P-256', x, y, d: privateKey }
  return crypto.subtle.importKey('jwk', jwk, CURVE, false, ['sign'])
}

async function generate(): Promise<VapidKey> {
  const pair = (await crypto.subtle.generateKey(CURVE, true, ['sign'])) as CryptoKeyPair
  const point = (await crypto.subtle.exportKey('raw', pair.publicKey)) as ArrayBuffer
  const { d } = (await crypto.subtle.exportKey('jwk', pair.privateKey)) as { d: string }
  return { publicKey: toBase64Url(new Uint8Array(point)), privateKey: d }
}
