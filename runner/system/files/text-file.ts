import { isUtf8 } from 'node:buffer'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { decodeText, encodingOf } from '../../../shared/support/encoding.ts'
import { readBoundedFile } from './bounded.ts'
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

/** A stray byte in a UTF-8 file would be replaced when it is read, and lost when it is written. */
export function refuseMixedEncodings(path: string, bytes: Uint8Array): void {
  if (isUtf8(bytes) || encodingOf(bytes) !== 'utf-8') return
  const text = decodeText(bytes)
  const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length
  const cause = 'a character is not in UTF-8, as the rest of the file is'
  throw new Problem('invalid', `${path}, line ${line}: ${cause}. Type it again, and save.`)
}
