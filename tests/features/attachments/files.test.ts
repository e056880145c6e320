import { win32 } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { safeFileName } from '../../../runner/features/attachments/folder.ts'
import { freeName } from '../../../shared/attachments/file-names.ts'
import { attachmentKindOf, cutText } from '../../../shared/attachments/kind.ts'
import { namedIn, withTokens } from '../../../shared/attachments/tokens.ts'
import { decodeText } from '../../../shared/support/encoding.ts'

const ENCODERS = {
  'utf-8': (text) => Buffer.from(text),
  'utf-16le': (text) => Buffer.from(text, 'utf16le'),
  'utf-16be': (text) => Buffer.from(text, 'utf16le').swap16(),
}
const ENCODINGS = ['utf-8', 'utf-16le', 'utf-16be'] as const

function read(bytes) {
  const kind = attachmentKindOf(bytes)
  return kind.type === 'text' ? decodeText(bytes, kind.encoding) : kind.mimeType
}

test.each(ENCODINGS)('%s is text, with or without a byte order mark', (encoding) => {
  for (const mark of ['', '\uFEFF']) {
    expect(read(ENCODERS[encoding](`${mark}café\r\n日本 🙂\rend`))).toBe('café\n日本 🙂\nend')
  }
})

test.each([
  ['', ''],
  ['caf\xe9 \x80', 'café €'],
  ['\xc3\xa9\xc3\xa8 \xff', 'éè \uFFFD'],
  ['\x1b[31mred\x1b[0m', '\x1b[31mred\x1b[0m'],
  ['%PDF-1.7\n1 0 obj', 'application/pdf'],
  ['\xff\xd8\xff\xe0', 'image/jpeg'],
  ['RIFF\n\0\0\0WEBPVP8 ', 'image/webp'],
  ['PK\x03\x04\x14\0\0\0', 'application/octet-stream'],
  ['\0\0\0\x18ftypheic', 'application/octet-stream'],
])('the bytes %j are read as %j', (bytes, expected) => {
  expect(read(Buffer.from(bytes, 'latin1'))).toBe(expected)
})

test('a cut keeps as many whole characters as fit', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', 'é', '語', '🙂'), maxLength: 20 })
  fc.assert(
    fc.property(texts, fc.constantFrom(...ENCODINGS), fc.nat(60), (text, encoding, limit) => {
      const encode = ENCODERS[encoding]
      const characters = [...text]
      while (encode(characters.join('')).length > limit) characters.pop()
      expect(decodeText(cutText(encode(text), encoding, limit), encoding)).toBe(characters.join(''))
    }),
  )
})

const names = fc.string({
  unit: fc.constantFrom(...'./\\: []\0\n*é語🙂\u202e-a', '..', 'CON', 'nul', 'x'.repeat(90)),
})

test('any name becomes one plain path segment', () => {
  fc.assert(
    fc.property(names, (name) => {
      const safe = safeFileName(name)
      expect(win32.basename(safe)).toBe(safe)
      expect(safe).not.toMatch(/^$|^[.-]|[. ]$|[:*\0\n\u202e]|^(con|nul) *(\.|$)/i)
      expect(Buffer.byteLength(safe)).toBeLessThan(240)
    }),
    { numRuns: 1000 },
  )
  expect(safeFileName('Résumé 1.pdf')).toBe('Résumé 1.pdf')
})

test('a token names its own file and no other', () => {
  fc.assert(
    fc.property(fc.array(names), (wanted) => {
      const files = []
      for (const name of [...wanted, ...wanted]) files.push({ name: freeName(name, files) })
      for (const file of files) expect(namedIn(withTokens('see', [file]), files)).toEqual([file])
    }),
  )
})
