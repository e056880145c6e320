import { isUtf8 } from 'node:buffer'
import { readFile } from 'node:fs/promises'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'

/** A file that a person saved, with `\n` for line ends. Undefined if there is no such file. */
export async function readTextFile(path: string): Promise<string | undefined> {
  try {
    return decodeText(await readFile(path))
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    const remedy = 'Check that it is a text file that you may read.'
    throw new Problem('invalid', `Cannot read ${path}: ${messageOf(cause)}. ${remedy}`, { cause })
  }
}

/** Pharo ends lines with CR, and Windows tools save UTF-16 or their own code page. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes))
    .decode(bytes)
    .replace(/^\uFEFF+/, '')
    .replace(/\r\n?/g, '\n')
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252'

export function encodingOf(bytes: Uint8Array): Encoding {
  return utf16FlavourOf(bytes) ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252')
}

/** Without a byte order mark, the zero half of a first ASCII character gives it away. */
function utf16FlavourOf([first, second]: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be'
  return undefined
}
