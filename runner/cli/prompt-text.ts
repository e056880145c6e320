import { attachmentKindOf } from '../../shared/attachments/kind.ts'
import { promptTooLarge } from '../../shared/protocol/commands.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { decodeText } from '../../shared/support/encoding.ts'
import { readAtMost } from '../system/files/bounded.ts'

/** The argument itself, or standard input for `-`. */
export async function promptText(argument: string): Promise<string> {
  return argument === '-' ? (await pipedText()).replace(/\n$/, '') : argument
}

/** Standard input is as often a saved file as a pipe, so it may be in any of a file's forms. */
export async function pipedText(): Promise<string> {
  // Twice the limit, for UTF-16.
  const bytes = await readAtMost(process.stdin, 2 * LIMITS.commandBytes, promptTooLarge)
  const kind = attachmentKindOf(bytes)
  if (kind.type === 'text') return decodeText(bytes, kind.encoding)
  throw new Problem('invalid', 'Standard input is not text. To send a file, use `send --attach`.')
}
