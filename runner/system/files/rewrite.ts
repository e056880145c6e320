import { constants } from 'node:fs'
import { access, type FileHandle, mkdir, open, realpath, rm, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Problem } from '../../../shared/protocol/problem.ts'
import { readBoundedFile } from './bounded.ts'
import { hasCode, storageProblem } from './errors.ts'
import { renameFile } from './rename.ts'

/** No write takes this long, so a draft of this age was left by a crash. */
const STALE_MS = 5_000
const RETRY_MS = 20

/**
 * Replaces a user's file with what `change` makes of it, in one step, keeping its permissions and
 * any link to it. The draft is also the lock, so processes that write at once take turns.
 */
export async function rewriteFile(
  wanted: string,
  change: (before: Uint8Array | undefined) => Uint8Array,
): Promise<void> {
  try {
    await mkdir(dirname(wanted), { recursive: true })
    const path = (await realpath(wanted).catch(ifMissing)) ?? wanted
    const draftPath = `${path}.lock`
    const draft = await claim(draftPath)
    try {
      await fill(draft, path, change).finally(() => draft.close())
      await renameFile(draftPath, path)
    } catch (error) {
      await rm(draftPath, { force: true })
      throw error
    }
  } catch (error) {
    throw error instanceof Problem ? error : storageProblem('write', wanted, error)
  }
}

async function fill(
  draft: FileHandle,
  path: string,
  change: Parameters<typeof rewriteFile>[1],
): Promise<void> {
  const before = await readBoundedFile(path).catch(ifMissing)
  if (before) {
    // Renaming would get past a file that its owner has made read-only.
    await access(path, constants.W_OK)
    await draft.chmod((await stat(path)).mode)
  }
  await draft.writeFile(change(before))
  await draft.sync()
}

async function claim(path: string): Promise<FileHandle> {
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
