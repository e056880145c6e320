import { Problem } from '../protocol/problem.ts'
import { toBase64, toBase64Url, toUtf8 } from '../support/bytes.ts'
import { parseUrl } from '../support/url.ts'
import { Keyring } from './keyring.ts'
import { derive } from './secrets.ts'

const LINK = /(https?:\/\/[^\s/#]+)\/?#pair=([\w-]{43})(?![\w-])/i

export interface PairingLink {
  readonly url: string
  readonly secret: string
}

/** The secret is in the fragment, which a browser never sends. */
export function formatPairingLink({ url, secret }: PairingLink): string {
  return `${url}/#pair=${secret}`
}

/** Finds the link in pasted text, ignoring any quotes, brackets or words around it. */
export function parsePairingLink(text: string): PairingLink {
  // Terminals and mail break a long link over lines.
  const [, url, secret] = LINK.exec(text) ?? LINK.exec(text.replace(/\s/g, '')) ?? []
  const origin = url && parseUrl(url)?.origin
  if (origin && secret) return { url: origin, secret }
  throw new Problem(
    'invalid',
    'That is not a whole pairing link. Copy all of it, or make a new one with `pharo-relay pair`.',
  )
}

/** The relay is sent `redeem`, from which it cannot derive `wrapper`. */
export async function pairingSecrets(
  secret: string,
): Promise<{ redeem: string; wrapper: Keyring }> {
  const [redeem, wrap] = await Promise.all([
    derive(toUtf8(secret), 'pairing redeem'),
    derive(toUtf8(secret), 'pairing wrap'),
  ])
  return { redeem: toBase64Url(redeem), wrapper: new Keyring([toBase64(wrap)]) }
}
