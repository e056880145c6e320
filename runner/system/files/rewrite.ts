import { constants } from 'node:fs'
import { access, type FileHandle, mkdir, open, realpath, rm, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Problem } from '../../../shared/protocol/problem.ts'
import { readBoundedFile } from './bounded.ts'
import { hasCode, storageProblem } from './errors.ts'
import { fillAndRename } from './replace.ts'

/** No write takes this long, so a lock of this age was left by a crash. */
const STALE_MS = 5_000
const RETRY_MS = 20

/**
 * Replaces a user's file atomically with the result of `change`, and keeps its permissions and any
 * link to it. The temporary file is also the lock, so processes that write at once take turns.
 */
export async function rewriteFile(
  wanted: string,
  change: (before: Uint8Array | undefined) => Uint8Array,
): Promise<void> {
  try {
    await mkdir(dirname(wanted), { recursive: true })
    const path = (await realpath(wanted).catch(ifMissing)) ?? wanted
    const temp = `${path}.lock`
    const file = await openExclusively(temp)
    await fillAndRename({ file, temp, path }, async () => {
      const before = await readBoundedFile(path).catch(ifMissing)
      if (before) {
        // A rename would replace even a file that its owner has made read-only.
        await access(path, constants.W_OK)
        await file.chmod((await stat(path)).mode)
      }
      await file.writeFile(change(before))
    })
  } catch (error) {
    throw error instanceof Problem ? error : storageProblem('write', wanted, error)
  }
}

async function openExclusively(path: string): Promise<FileHandle> {
  for (;;) {
    try {
      return await open(path, 'wx', 0o600)
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error
    }
    const held = await stat(path).catch(ifMissing)
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS) await rm(path, { force: true })
    else await sleep(RETRY_MS)
  }
}

function ifMissing(error: unknown): undefined {
  if (hasCode(error, 'ENOENT')) return undefined
  throw error
}
