import { createHash, type Hash } from 'node:crypto'
import { readFile, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { idOfContents } from '../../system/files/copies.ts'
import { inSlices, readSmallFile } from '../../system/files/many.ts'
import { makePrivateFolder } from '../../system/files/private.ts'
import { statsOf } from '../../system/files/stamps.ts'
import { walkFiles } from '../../system/files/walk.ts'
import { Git } from '../../system/processes/git.ts'
import {
  type CandidateFile,
  contentsOf,
  digestOfLarge,
  type FileContents,
  readWorking,
  stampOf,
  TOO_LARGE,
} from './contents.ts'
import { startingCommit } from './git-baseline.ts'

const MAX_FILES = 10_000
const MAX_COPIED_BYTES = 64 * 1024 * 1024
/** The first prompt waits for this. Large files beyond it are compared by size and time. */
const MAX_HASHED_BYTES = 256 * 1024 * 1024
const SKIPPED = new Set(['.git', 'node_modules', 'pharo-local', '.DS_Store'])

export const KeptFile = z.object({
  path: z.string(),
  stamp: z.string(),
  /** Also the name of its copy, unless that is omitted. */
  id: z.string(),
  omitted: z.optional(z.string()),
  /** For a file that is too large to show. */
  digest: z.optional(z.object({ size: z.number(), hex: z.string() })),
})
export type KeptFile = z.infer<typeof KeptFile>

/** Copies the files of `dir` into `store`. */
export async function keepFolder(dir: string, store: string): Promise<KeptFile[]> {
  const stamps = await stampsIn(dir)
  if (!stamps) throw tooManyFiles(dir)
  await makePrivateFolder(store)
  const kept: KeptFile[] = []
  let room = MAX_COPIED_BYTES
  for (const [path, stamp] of stamps) {
    const contents = await readWorking(dir, path)
    if (!contents) continue
    const file = { path, stamp, id: contents.id }
    if ('omitted' in contents) kept.push({ ...file, omitted: contents.omitted })
    else if (contents.bytes.length > room) kept.push({ ...file, omitted: 'No copy was kept' })
    else {
      room -= contents.bytes.length
      await writeFile(join(store, file.id), contents.bytes, { mode: 0o600 })
      kept.push(file)
    }
  }
  await addDigests(dir, kept)
  return kept
}

async function addDigests(dir: string, kept: readonly KeptFile[]): Promise<void> {
  let room = MAX_HASHED_BYTES
  for (const file of kept.filter(({ omitted }) => omitted === TOO_LARGE)) {
    const path = join(dir, file.path)
    const size = statsOf(path)?.size
    if (size === undefined || size > room) continue
    room -= size
    const hex = await digestOfLarge(path, size, sha256())
    if (hex) file.digest = { size, hex }
  }
}

function sha256(): Hash {
  return createHash('sha256')
}

export async function folderCandidates(
  dir: string,
  store: string,
  kept: readonly KeptFile[],
): Promise<CandidateFile[]> {
  const known = new Set(kept.map(({ path }) => path))
  const stamps = (await stampsIn(dir)) ?? (await stampsByGit(dir, known))
  const read = async ({ id, omitted, digest }: KeptFile): Promise<FileContents> =>
    omitted ? { id, omitted, digest: digest && { ...digest, start: sha256 } } : readCopy(store, id)
  const touched: KeptFile[] = []
  for await (const file of inSlices(kept.filter(({ path, stamp }) => stamps.get(path) !== stamp))) {
    const bytes = stamps.has(file.path) && readSmallFile(join(dir, file.path))
    if (!bytes || idOfContents(bytes) !== file.id) touched.push(file)
  }
  return [
    ...touched.map((file) => ({ path: file.path, before: () => read(file) })),
    ...[...stamps.keys()].filter((path) => !known.has(path)).map((path) => ({ path })),
  ]
}

/** A damaged copy would show changes that nobody made. */
async function readCopy(store: string, id: string): Promise<FileContents> {
  const copy = await readFile(join(store, id)).then(contentsOf, () => undefined)
  return copy?.id === id ? copy : { id, omitted: `Its earlier copy in ${store} is damaged` }
}

/** Undefined if there are too many files. */
async function stampsIn(dir: string): Promise<Map<string, string> | undefined> {
  const skips = (path: string): boolean => SKIPPED.has(basename(path))
  const files = await walkFiles(dir, { skips, maxFiles: MAX_FILES })
  return files && new Map([...files].map(([path, stats]) => [path, stampOf(stats)]))
}

/** For a folder that has outgrown the limit since its copy, and has been made a repository. */
async function stampsByGit(dir: string, known: ReadonlySet<string>): Promise<Map<string, string>> {
  if (!(await startingCommit(dir))) throw tooManyFiles(dir)
  const git = await Git.inert(dir)
  const listed = await git.fields('ls-files', '--cached', '--others', '--exclude-standard', '-z')
  const stamps = new Map<string, string>()
  for await (const path of inSlices(new Set([...known, ...listed]))) {
    const stats = path.split('/').some((name) => SKIPPED.has(name))
      ? undefined
      : statsOf(join(dir, path))
    if (stats) stamps.set(path, stampOf(stats))
  }
  return stamps
}

function tooManyFiles(dir: string): Problem {
  const remedy = 'Run `git init` there and commit, or move some away.'
  return new Problem('tooLarge', `${dir} has over ${MAX_FILES} files to review. ${remedy}`)
}
