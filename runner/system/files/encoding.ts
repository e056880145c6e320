import { windows1252fromString } from '@exodus/bytes/single-byte.js'
import type { DecodedFile } from '../../../shared/support/encoding.ts'

/** Encodes `text` as `original` was encoded. Undefined if that encoding lacks one of its characters. */
export function encodeLike(
  original: DecodedFile | undefined,
  text: string,
): Uint8Array | undefined {
  const whole = (original?.byteOrderMark ?? '') + text
  switch (original?.encoding ?? 'utf-8') {
    case 'utf-8':
      return Buffer.from(whole)
    case 'utf-16le':
      return Buffer.from(whole, 'utf16le')
    case 'utf-16be':
      return Buffer.from(whole, 'utf16le').swap16()
    case 'windows-1252':
      try {
        return windows1252fromString(whole)
      } catch {
        return undefined
      }
  }
}
