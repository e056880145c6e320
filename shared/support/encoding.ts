// The one place where the bytes of a user's file become text.

export type TextEncoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252'

/** A file's text with its own line ends, and what is needed to write it back the same way. */
export interface DecodedFile {
  readonly text: string
  readonly encoding: TextEncoding
  readonly byteOrderMark: string
}

export function decodeBytes(bytes: Uint8Array, encoding = encodingOf(bytes)): DecodedFile {
  // Unless they stream, some versions of Node read Windows-1252 as Latin-1.
  const stream = encoding === 'windows-1252'
  const whole = new TextDecoder(encoding, { fatal: false, ignoreBOM: true }).decode(bytes, {
    stream,
  })
  const text = whole.replace(/^\uFEFF+/, '')
  return { text, encoding, byteOrderMark: whole.slice(0, whole.length - text.length) }
}

/** The text with `\n` for line ends. Pharo ends lines with CR, and Windows with CRLF. */
export function decodeText(bytes: Uint8Array, encoding?: TextEncoding): string {
  return decodeBytes(bytes, encoding).text.replace(/\r\n?/g, '\n')
}

/** Libraries guess among dozens of encodings, and get short files wrong. Only four are possible here. */
export function encodingOf(bytes: Uint8Array): TextEncoding {
  const [first, second, third, fourth] = bytes
  // UTF-16 starts with a byte order mark, or with ASCII characters that are half zeros.
  if ((first === 0xff && second === 0xfe) || (second === 0 && !fourth)) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || (first === 0 && !third)) return 'utf-16be'
  // A file whose accents are mostly valid UTF-8 is UTF-8, even with a stray byte.
  const accents = decodeBytes(bytes, 'utf-8').text.replace(/\p{ASCII}+/gu, '')
  const valid = accents.replaceAll('\uFFFD', '')
  return valid.length * 2 >= accents.length ? 'utf-8' : 'windows-1252'
}
