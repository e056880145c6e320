import { type Bytes, toBase64Url, toUtf8 } from '../support/bytes.ts'

export function randomBytes(length: number): Bytes {
  return crypto.getRandomValues(new Uint8Array(length))
}

export function randomSecret(): string {
  return toBase64Url(randomBytes(32))
}

export function newId(): string {
  return crypto.randomUUID()
}

export async function hashSecret(secret: string): Promise<string> {
  return toBase64Url(new Uint8Array(await crypto.subtle.digest('SHA-256', toUtf8(secret))))
}

/** 32 bytes by HKDF. Secrets derived for different purposes say nothing about each other. */
export async function derive(
  secret: Bytes,
  purpose: string,
  salt: Bytes = new Uint8Array(),
): Promise<Bytes> {
  const material = await crypto.subtle.importKey('raw', secret, 'HKDF', false, ['deriveBits'])
  const params = { name: 'HKDF', hash: 'SHA-256', salt, info: toUtf8(`pharo-relay ${purpose}`) }
  return new Uint8Array(await crypto.subtle.deriveBits(params, material, 256))
}
