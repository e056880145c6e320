import { open, rm } from 'node:fs/promises'
import { renameFile } from './rename.ts'

interface Replacement {
  /** An unused path in the same folder. */
  readonly draft: string
  /** Narrowed by the umask. */
  readonly mode?: number
  /** The mode of the file that is replaced, where it must be kept exactly. */
  readonly keepMode?: number | undefined
  /** Runs as late as it can, and throws to leave the file as it is. */
  check?(): Promise<void>
}

/** Readers see the old content or the new, never a part. */
export async function replaceFile(
  path: string,
  content: string | Uint8Array,
  { draft, mode, keepMode, check }: Replacement,
): Promise<void> {
  const file = await open(draft, 'wx', mode)
  try {
    try {
      if (keepMode !== undefined) await file.chmod(keepMode)
      await file.writeFile(content)
      await file.sync()
    } finally {
      await file.close()
    }
    await renameFile(draft, path, check)
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {})
    throw error
  }
}
