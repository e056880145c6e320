import { toBase64Url } from '../../shared/support/bytes.ts'
import { Shelf } from './prefixed-store.ts'

export interface VapidKey {
  readonly publicKey: string
  readonly privateKey: string
}

/** Made on first use and never changed, since every subscription is bound to it. */
export async function vapidKey(kv: SyncKvStorage): Promise<VapidKey> {
  const keys = new Shelf<VapidKey>(kv, 'key')
  if (!keys.get('vapid')) {
    const fresh = await generate()
    // Another request may have made one meanwhile, and given it out.
    if (!keys.get('vapid')) keys.put('vapid', fresh)
  }
  return keys.get('vapid') as VapidKey
}

async function generate(): Promise<VapidKey> {
  const curve = { name: 'ECDSA', namedCurve: 'P-256' }
  const pair = (await crypto.subtle.generateKey(curve, true, ['sign'])) as CryptoKeyPair
  const point = (await crypto.subtle.exportKey('raw', pair.publicKey)) as ArrayBuffer
  const { d } = (await crypto.subtle.exportKey('jwk', pair.privateKey)) as { d: string }
  return { publicKey: toBase64Url(new Uint8Array(point)), privateKey: d }
}
