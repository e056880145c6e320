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
  return decode(bytes)
    .replace(/^\uFEFF+/, '')
    .replace(/\r\n?/g, '\n')
}

function decode(bytes: Uint8Array): string {
  const utf16 = utf16FlavourOf(bytes)
  if (utf16) return new TextDecoder(utf16).decode(bytes)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    return new TextDecoder('windows-1252').decode(bytes)
  }
}

/** Without a byte order mark, the zero half of a first ASCII character gives it away. */
function utf16FlavourOf([first, second]: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be'
  return undefined
}
