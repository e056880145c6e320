import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { readBoundedFile } from './bounded.ts'
import { decodeKeepingForm, refuseMixedEncodings } from './encoding.ts'
import { hasCode } from './errors.ts'

/** A file that a person saved, with `\n` for line ends. Undefined if there is no such file. */
export async function readTextFile(path: string): Promise<string | undefined> {
  let bytes: Uint8Array
  try {
    bytes = await readBoundedFile(path)
  } catch (cause) {
    if (hasCode(cause, 'ENOENT')) return undefined
    if (cause instanceof Problem) throw cause
    const remedy = 'Check that it is a text file that you may read.'
    throw new Problem('invalid', `Cannot read ${path}: ${messageOf(cause)}. ${remedy}`, { cause })
  }
  refuseMixedEncodings(path, bytes)
  return decodeText(bytes)
}

/** Pharo ends lines with CR, and Windows tools save UTF-16 or their own code page. */
export function decodeText(bytes: Uint8Array): string {
  return decodeKeepingForm(bytes).text.replace(/\r\n?/g, '\n')
}
