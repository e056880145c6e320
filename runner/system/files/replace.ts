// Every atomic write goes through here. The libraries for this cannot run a check just before the
// rename, and that check is what keeps a sync from overwriting an edit made meanwhile.
import { randomUUID } from 'node:crypto'
import { type FileHandle, open, rm, writeFile } from 'node:fs/promises'
import { renameFile } from './rename.ts'

interface ReplaceOptions {
  /** An unused path in the same folder. */
  readonly temp?: string
  /** Narrowed by the umask. */
  readonly mode?: number | undefined
  /** The mode of the file that is replaced, where it must be kept exactly. */
  readonly keepMode?: number | undefined
  /** Runs just before the rename, and throws to leave the file as it is. */
  readonly check?: (() => Promise<void>) | undefined
}

/** Readers see the old content or the new, never a part. */
export async function replaceFile(
  path: string,
  content: string | Uint8Array | AsyncIterable<string | Uint8Array>,
  { temp = `${path}.${randomUUID()}.tmp`, mode, keepMode, check }: ReplaceOptions,
): Promise<void> {
  const file = await open(temp, 'wx', mode)
  await fillAndRename({ file, temp, path, check }, async () => {
    if (keepMode !== undefined) await file.chmod(keepMode)
    await writeFile(file, content)
  })
}

interface OpenReplacement extends Pick<ReplaceOptions, 'check'> {
  readonly file: FileHandle
  readonly temp: string
  readonly path: string
}

/** Fills an open temporary file, flushes it and renames it to `path`. A failure removes it. */
export async function fillAndRename(
  { file, temp, path, check }: OpenReplacement,
  fill: () => Promise<void>,
): Promise<void> {
  try {
    try {
      await fill()
      await file.sync()
    } finally {
      await file.close()
    }
    await renameFile(temp, path, check)
  } catch (error) {
    await rm(temp, { force: true }).catch(() => {})
    throw error
  }
}
