import type { Stats } from 'node:fs'
import { lstat, mkdir, readdir, rm, rmdir, symlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { FileVersion } from '../../system/files/copies.ts'
import { storageProblem } from '../../system/files/errors.ts'
import { renameFile } from '../../system/files/rename.ts'
import { replaceFile } from '../../system/files/replace.ts'
import { removeAbandonedTemps, tempBeside } from '../../system/files/temp-beside.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import { readWorking } from '../review/index.ts'
import type { OverwriteHistory, Reason } from '../sync/index.ts'

export const MAX_COPY_MIB = 32
export const MAX_COPY_BYTES = MAX_COPY_MIB * 1024 * 1024

/** A file in a topic's directory. It has no bytes where it is too large or cannot be read. */
export interface WorkingFile extends FileVersion {
  readonly bytes?: Buffer
}

export interface FileWrite {
  readonly path: string
  /** What the file must still be. Null stands for no file, here and in `to`. */
  readonly from: WorkingFile | null
  readonly to: Required<WorkingFile> | null
}

export function fileKindOf(stats: Stats): FileVersion['kind'] {
  if (stats.isSymbolicLink()) return 'link'
  return stats.mode & 0o100 ? 'executable' : 'file'
}

export function isSameFile(one: FileVersion | null, other: FileVersion | null): boolean {
  return one?.id === other?.id && one?.kind === other?.kind
}

export async function readWorkingFile(dir: string, path: string): Promise<WorkingFile | null> {
  const contents = await readWorking(dir, path, MAX_COPY_BYTES)
  const stats = await lstat(join(dir, path)).catch(() => undefined)
  if (!contents || !stats) return null
  const bytes = 'bytes' in contents ? contents.bytes : undefined
  return { id: contents.id, kind: fileKindOf(stats), bytes }
}

/** Saves in the history what `writes` replace, and then makes them. */
export async function writeWorkingFiles(
  dir: string,
  writes: readonly FileWrite[],
  history: OverwriteHistory,
  reason: Reason,
): Promise<void> {
  const replaced = writes.flatMap(({ path, from }) => {
    if (!from) return []
    if (from.bytes) return [{ path: join(dir, path), kind: from.kind, bytes: from.bytes }]
    const cause = `${path} is over ${MAX_COPY_MIB} MiB or cannot be read, so no copy can be kept`
    throw new Problem('tooLarge', `${cause}. Move it away first.`)
  })
  await history.keepFiles(replaced, reason)
  // Removals go first, since a file may be taking the place of a folder.
  for (const write of writes.toSorted((one, other) => Number(!!one.to) - Number(!!other.to))) {
    await writeOne(dir, write).catch((cause) => {
      throw cause instanceof Problem ? cause : storageProblem('write', join(dir, write.path), cause)
    })
  }
  const folders = new Set(writes.flatMap(({ path, to }) => (to ? dirname(join(dir, path)) : [])))
  for (const folder of folders) {
    await removeAbandonedTemps(folder, await readdir(folder).catch(() => []))
  }
}

async function writeOne(dir: string, { path, from, to }: FileWrite): Promise<void> {
  const file = join(dir, path)
  const folder = dirname(file)
  if (!isInside(dir, folder) || (await resolveLinks(folder)) !== folder) {
    throw new Problem('forbidden', `${file} lies behind a link or outside ${dir}. Remove the link.`)
  }
  const check = async (): Promise<void> => {
    if (isSameFile(await readWorkingFile(dir, path), from)) return
    throw new Problem('conflict', `${file} was edited just now. Try again.`)
  }
  if (!to) {
    await check()
    await rm(file)
    return removeIfEmpty(dir, folder)
  }
  await mkdir(folder, { recursive: true })
  const temp = tempBeside(file)
  if (to.kind === 'link') {
    await check()
    await symlink(to.bytes, temp)
    return renameFile(temp, file)
  }
  const mode = to.kind === 'executable' ? 0o777 : 0o666
  const keepMode = from?.kind === to.kind ? (await lstat(file)).mode : undefined
  await replaceFile(file, to.bytes, { temp, mode, keepMode, check })
}

async function removeIfEmpty(top: string, folder: string): Promise<void> {
  if (folder === top) return
  await rmdir(folder).then(
    () => removeIfEmpty(top, dirname(folder)),
    () => {},
  )
}
