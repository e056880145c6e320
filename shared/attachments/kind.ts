import { decodeBytes, encodingOf, type TextEncoding } from '../support/encoding.ts'

export type FileKind =
  | { readonly type: 'text'; readonly mimeType: string; readonly encoding: TextEncoding }
  | { readonly type: 'image' | 'binary'; readonly mimeType: string }

/** How much of a file's beginning decides whether it is text. */
export const SAMPLE_BYTES = 8192

/** The image formats that models take. */
const IMAGES: Record<string, RegExp> = {
  'image/png': /^\x89PNG\r\n/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
}

/** Controls other than those that logs and old source files hold. */
const UNPRINTABLE = /[^\P{Cc}\t\n\v\f\r\x80-\x9f]/gu
const ESCAPE = '\x1b'
const MAX_UNPRINTABLE_SHARE = 0.02

/** Goes by the bytes, since systems give `.st` no type, and call `.ts` a video. */
export function attachmentKindOf(bytes: Uint8Array): FileKind {
  const signature = String.fromCharCode(...bytes.subarray(0, 12))
  const image = Object.keys(IMAGES).find((mimeType) => IMAGES[mimeType]?.test(signature))
  if (image) return { type: 'image', mimeType: image }
  // A PDF can begin with pages of plain ASCII.
  if (signature.startsWith('%PDF-')) return { type: 'binary', mimeType: 'application/pdf' }
  const encoding = encodingOf(bytes)
  if (readsAsText(bytes.subarray(0, SAMPLE_BYTES), encoding)) {
    return { type: 'text', mimeType: 'text/plain', encoding }
  }
  return { type: 'binary', mimeType: 'application/octet-stream' }
}

/** The longest beginning of a text file that fits in `limit` bytes and splits no character. */
export function cutText<Data extends Uint8Array>(
  bytes: Data,
  encoding: TextEncoding,
  limit: number,
): Data {
  if (bytes.length <= limit) return bytes
  let end = Math.floor(limit)
  if (encoding === 'utf-8') {
    while (end > 0 && ((bytes[end] ?? 0) & 0xc0) === 0x80) end--
  } else if (encoding !== 'windows-1252') {
    end -= end % 2
    const highByte = bytes[encoding === 'utf-16le' ? end - 1 : end - 2] ?? 0
    const opensPair = (highByte & 0xfc) === 0xd8
    if (opensPair) end -= 2
  }
  return bytes.subarray(0, end) as Data
}

function readsAsText(sample: Uint8Array, encoding: TextEncoding): boolean {
  const { text } = decodeBytes(sample, encoding)
  const unprintable = text.match(UNPRINTABLE)?.filter((character) => character !== ESCAPE) ?? []
  return !text.includes('\0') && unprintable.length <= 1 + text.length * MAX_UNPRINTABLE_SHARE
}
