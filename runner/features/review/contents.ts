import type { Hash } from 'node:crypto'
import type { Stats } from 'node:fs'
import { constants, lstat, open, readFile, readlink, realpath } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { idOfContents } from '../../system/files/copies.ts'

export const MAX_SHOWN_BYTES = 1024 * 1024
export const TOO_LARGE = 'Too large to show'
const READ_PLAIN = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK

/** One version of a file. Equal ids mean equal contents. */
export type FileContents = { readonly id: string } & (
  | { readonly bytes: Buffer }
  | { readonly omitted: string; readonly digest?: LargeDigest | undefined }
)

/** Tells whether a file whose earlier bytes are not at hand is still the same. */
interface LargeDigest {
  readonly size: number
  readonly hex: string
  /** A new hash, which gives `hex` for the file's bytes. */
  start(): Hash
}

/** A file that may differ from the baseline. Only its contents can tell. */
export interface CandidateFile {
  readonly path: string
  /** Where it was, if it is known to have been renamed. */
  readonly from?: string
  /** Absent for a new file. */
  readonly before?: () => Promise<FileContents>
  /** The change to report if the contents are equal. If absent, the file counts as unchanged. */
  readonly otherwise?: string
}

export function contentsOf(bytes: Buffer): FileContents {
  return { id: idOfContents(bytes), bytes }
}

/** Changes when a file is written, even by a tool that restores its time of modification. */
export function stampOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size}-${mtimeMs}-${ctimeMs}`
}

/** Undefined if the file is not there. Follows no link: like git, it reads a link as its target's name. */
export async function readWorking(
  dir: string,
  path: string,
  maxBytes = MAX_SHOWN_BYTES,
): Promise<FileContents | undefined> {
  const file = join(dir, path)
  const parent = await realpath(dirname(file)).catch(() => undefined)
  if (parent !== dirname(file) || path.split('/').includes('..')) return undefined
  const stats = await lstat(file).catch(() => undefined)
  if (!stats) return undefined
  const omit = (omitted: string): FileContents => ({
    id: `${stats.size}-${stats.mtimeMs}`,
    omitted,
  })
  if (stats.isDirectory()) {
    const isRepository = await lstat(join(file, '.git')).catch(() => undefined)
    return isRepository && omit('A repository of its own')
  }
  try {
    if (stats.isSymbolicLink()) return contentsOf(await readlink(file, 'buffer'))
    if (!stats.isFile()) return omit('Not a regular file')
    if (stats.size > maxBytes) return omit(TOO_LARGE)
    return contentsOf(await readFile(file, { flag: READ_PLAIN }))
  } catch {
    return omit('Cannot be read')
  }
}

/** Undefined if the file cannot be read, or has another size. */
export async function digestOfLarge(
  path: string,
  size: number,
  hash: Hash,
): Promise<string | undefined> {
  const file = await open(path, READ_PLAIN).catch(() => undefined)
  try {
    if (!file || (await file.stat()).size !== size) return undefined
    for await (const chunk of file.createReadStream({ autoClose: false })) hash.update(chunk)
    return hash.digest('hex')
  } catch {
    return undefined
  } finally {
    await file?.close()
  }
}
