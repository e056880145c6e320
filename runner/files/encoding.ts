import { type Encoding, encodingOf } from './text-file.ts'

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

function decode(bytes: Uint8Array, encoding: Encoding): string {
  // Streaming keeps some versions of Node from reading windows-1252 as Latin-1.
  const decoder = new TextDecoder(encoding, { ignoreBOM: true })
  return decoder.decode(bytes, { stream: true }) + decoder.decode()
}
