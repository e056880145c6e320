import { isUtf8 } from 'node:buffer'
import { Problem } from '../../../shared/protocol/problem.ts'

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252'

/** A file's text with its own line ends, and all that it takes to write it back the same way. */
export interface Decoded {
  readonly text: string
  readonly encoding: Encoding
  readonly byteOrderMark: string
}

export function decodeKeepingForm(bytes: Uint8Array): Decoded {
  const encoding = encodingOf(bytes)
  const whole = decode(bytes, encoding)
  const text = whole.replace(/^\uFEFF+/, '')
  return { text, encoding, byteOrderMark: whole.slice(0, whole.length - text.length) }
}

/** Undefined where the encoding has no place for one of the characters. */
export function encodeLike(model: Decoded | undefined, text: string): Uint8Array | undefined {
  const whole = (model?.byteOrderMark ?? '') + text
  switch (model?.encoding ?? 'utf-8') {
    case 'utf-8':
      return Buffer.from(whole)
    case 'utf-16le':
      return Buffer.from(whole, 'utf16le')
    case 'utf-16be':
      return Buffer.from(whole, 'utf16le').swap16()
    case 'windows-1252': {
      const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte)
      const alphabet = decode(everyByte, 'windows-1252')
      const bytes = [...whole].map((character) => alphabet.indexOf(character))
      return bytes.includes(-1) ? undefined : Uint8Array.from(bytes)
    }
  }
}

/** UTF-8 with a stray byte would be read as Windows-1252, which garbles all its other accents. */
export function refuseMixedEncodings(path: string, bytes: Uint8Array): void {
  if (encodingOf(bytes) !== 'windows-1252') return
  const text = decode(bytes, 'utf-8')
  const beyondAscii = text.replace(/\p{ASCII}+/gu, '')
  // A pair of Windows-1252 characters is now and then sound UTF-8 by chance.
  if (beyondAscii.replaceAll('\uFFFD', '').length * 2 < beyondAscii.length) return
  const line = text.slice(0, text.indexOf('\uFFFD')).split(/\r\n|\r|\n/).length
  const cause = 'a character is not in UTF-8, as the rest of the file is'
  throw new Problem('invalid', `${path}, line ${line}: ${cause}. Type it again, and save.`)
}

function encodingOf(bytes: Uint8Array): Encoding {
  return utf16FlavourOf(bytes) ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252')
}

/** Without a byte order mark, the zero half of a first ASCII character gives it away. */
function utf16FlavourOf([first, second]: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be'
  return undefined
}

function decode(bytes: Uint8Array, encoding: Encoding): string {
  if (encoding === 'utf-8')
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString()
  // Streaming keeps some versions of Node from reading windows-1252 as Latin-1.
  const decoder = new TextDecoder(encoding, { ignoreBOM: true })
  return decoder.decode(bytes, { stream: true }) + decoder.decode()
}
