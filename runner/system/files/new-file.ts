import { randomUUID } from 'node:crypto'
import { createWriteStream, existsSync, openSync, rmSync } from 'node:fs'
import { constants } from 'node:os'
import { pipeline } from 'node:stream/promises'
import { Problem } from '../../../shared/protocol/problem.ts'
import { storageProblem } from './errors.ts'
import { renameFile } from './rename.ts'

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
  const draft = `${path}.${randomUUID().slice(0, 8)}.part`
  const discard = (): void => rmSync(draft, { force: true })
  process.on('exit', discard)
  for (const signal of STOP_SIGNALS) process.on(signal, exitBy)
  try {
    const fd = openSync(draft, 'wx', mode)
    try {
      await pipeline(pieces, createWriteStream(draft, { fd, flush: true }))
      await renameFile(draft, path, async () => refuseExisting(path))
    } finally {
      discard()
    }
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
