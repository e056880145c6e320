import { randomUUID } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { constants } from 'node:os'
import { Problem } from '../../../shared/protocol/problem.ts'
import { storageProblem } from './errors.ts'
import { replaceFile } from './replace.ts'

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export function refuseExisting(path: string): void {
  if (!existsSync(path)) return
  throw new Problem('conflict', `${path} already exists. Give another name, or remove it.`)
}

/**
 * Writes a command's output, which appears at `path` only once it is whole. Ctrl-C meanwhile ends
 * the process and leaves nothing behind.
 */
export async function writeNewFile(
  path: string,
  pieces: AsyncIterable<string | Uint8Array>,
  mode?: number,
): Promise<void> {
  refuseExisting(path)
  const temp = `${path}.${randomUUID().slice(0, 8)}.part`
  const discard = (): void => rmSync(temp, { force: true })
  process.on('exit', discard)
  for (const signal of STOP_SIGNALS) process.on(signal, exitBy)
  try {
    await replaceFile(path, pieces, { temp, mode, check: async () => refuseExisting(path) })
  } catch (cause) {
    throw cause instanceof Problem ? cause : storageProblem('write', path, cause)
  } finally {
    process.off('exit', discard)
    for (const signal of STOP_SIGNALS) process.off(signal, exitBy)
  }
}

/** A signal's default action would skip the listeners for `exit`. */
function exitBy(signal: NodeJS.Signals): void {
  process.exit(128 + constants.signals[signal])
}
