// A topic's files at the start of a turn. Only a file whose stamp is new is read, and not even
// that where git already has its contents.
import { existsSync, lstatSync, type Stats } from 'node:fs'
import { basename, join, relative, sep } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Copies, FileVersion } from '../../system/files/copies.ts'
import { findGitDir } from '../../system/files/git-state.ts'
import { inSlices, readSmallFile } from '../../system/files/many.ts'
import { Stamps } from '../../system/files/stamps.ts'
import { walkFiles } from '../../system/files/walk.ts'
import { Git } from '../../system/processes/git.ts'
import { isInside } from '../../topics/directories.ts'
import { stampOf } from '../review/index.ts'
import {
  fileKindOf,
  isSameFile,
  MAX_COPY_BYTES,
  readWorkingFile,
  type WorkingFile,
} from './working-file.ts'

const MAX_FILES = 50_000
const MAX_COPIED_BYTES = 256 * 1024 * 1024
/** Copying this many files is quicker than asking git about them. */
const FEW_FILES = 50
/** A running image writes its own files, and putting those back would corrupt it. */
const SKIPPED = /^(\.git|node_modules|pharo-local|\.DS_Store|.*\.(image|changes|sources|log))$/

const FileState = z.object({
  path: z.string(),
  stamp: z.string(),
  size: z.number(),
  kind: FileVersion.shape.kind,
  /** Where its contents are: among the copies, in git, or nowhere. */
  copy: z.optional(z.string()),
  blob: z.optional(z.string()),
})
type FileState = z.infer<typeof FileState>

export const FolderState = z.object({
  dir: z.string(),
  files: z.array(FileState),
  /** Folders that were not looked into. */
  skipped: z.array(z.string()),
  /** The one folder that was looked into, where the whole directory has too many files. */
  only: z.optional(z.string()),
})
export type FolderState = z.infer<typeof FolderState>

export interface ProjectDirs {
  readonly dir: string
  readonly srcDir: string
  /** The runner's home, which may lie within the directory. */
  readonly home: string
  readonly copies: Copies
}

export interface TouchedFile {
  readonly path: string
  /** Null stands for no file. */
  readonly before: WorkingFile | null
  readonly after: WorkingFile | null
}

/** What tells that a state which this process has read is still that of the directory. */
const stampsOfState = new WeakMap<FolderState, { stamps: Stamps; srcDir: string }>()

export async function readFolderState(
  place: ProjectDirs,
  last?: FolderState,
): Promise<FolderState> {
  const { dir, copies } = place
  const earlier = last?.dir === dir ? last : undefined
  // Git's rules may have changed outside the directory, and brought a skipped folder back in.
  if (earlier && (await isCurrent(place, earlier)) && (await skipsTheSame(place, earlier)))
    return earlier
  const { found, stamps, ...scope } = await list(place, earlier?.only)
  const known = new Map(earlier?.files.map((file) => [file.path, file]))
  const files = [...found].map(([path, stats]): FileState => {
    const [stamp, old] = [stampOf(stats), known.get(path)]
    return old?.stamp === stamp ? old : { path, stamp, size: stats.size, kind: fileKindOf(stats) }
  })
  const fresh = files.filter((file) => file !== known.get(file.path))
  const blobs = fresh.length > FEW_FILES ? await unchangedInGit(dir) : undefined
  let room = MAX_COPIED_BYTES
  for await (const file of inSlices(fresh.sort((one, other) => one.size - other.size))) {
    file.blob = blobs?.get(file.path)
    if (file.blob || file.size > Math.min(room, MAX_COPY_BYTES)) continue
    room -= file.size
    const bytes =
      readSmallFile(join(dir, file.path)) ?? (await readWorkingFile(dir, file.path))?.bytes
    file.copy = bytes && (await copies.put(bytes))
  }
  const state = { dir, files, ...scope }
  stampsOfState.set(state, { stamps, srcDir: place.srcDir })
  return state
}

async function isCurrent({ srcDir }: ProjectDirs, state: FolderState): Promise<boolean> {
  const known = stampsOfState.get(state)
  return known?.srcDir === srcDir && (await known.stamps.areCurrent())
}

async function skipsTheSame({ dir, home }: ProjectDirs, state: FolderState): Promise<boolean> {
  const skipped = state.skipped.filter((path) => path !== `${pathFrom(dir, home)}/`)
  if (skipped.length === 0) return true
  const ignored = new Set(await ignoredFolders(dir))
  return skipped.every((path) => ignored.has(path) || existsSync(join(dir, path, '.git')))
}

/** Leaves each file's earlier contents among the copies, where they can be had. */
export async function changesSince(place: ProjectDirs, start: FolderState): Promise<TouchedFile[]> {
  if (await isCurrent(place, start)) return []
  const { found } = await list(place, start.only, start.skipped)
  const known = new Map(start.files.map((file) => [file.path, file]))
  const changed: TouchedFile[] = []
  for (const path of new Set([...known.keys(), ...found.keys()])) {
    const [old, stats] = [known.get(path), found.get(path)]
    if (stats && old?.stamp === stampOf(stats)) continue
    const before = old ? await recall(place, old) : null
    const after = await readWorkingFile(place.dir, path)
    if (!isSameFile(before, after)) changed.push({ path, before, after })
  }
  return changed.sort((one, other) => one.path.localeCompare(other.path, 'en'))
}

/** The files within `folder`, as they were at the start. */
export async function filesAtStart(
  place: ProjectDirs,
  start: FolderState,
  folder: string,
): Promise<TouchedFile[]> {
  const files: TouchedFile[] = []
  for (const file of start.files) {
    const { path } = file
    if (!isInside(folder, join(place.dir, path))) continue
    // A FileTree package has thousands of files, and asking git for each would take seconds.
    const stats = lstatSync(join(place.dir, path), { throwIfNoEntry: false })
    const isSame = stats && stampOf(stats) === file.stamp
    const before = await (isSame ? readWorkingFile(place.dir, path) : recall(place, file))
    files.push({ path, before, after: null })
  }
  return files
}

/** As paths are kept here: from `dir`, with `/` between the parts. */
export function pathFrom(dir: string, path: string): string {
  return relative(dir, path).replaceAll(sep, '/')
}

async function list(
  place: ProjectDirs,
  only: string | undefined,
  skippedBefore: readonly string[] = [],
): Promise<{ found: Map<string, Stats>; stamps: Stamps } & Pick<FolderState, 'skipped' | 'only'>> {
  const { dir, srcDir, home } = place
  const skipped = new Set([...skippedBefore, ...(await ignoredFolders(dir))])
  const source = `${pathFrom(dir, srcDir)}/`
  skipped.add(`${pathFrom(dir, home)}/`)
  const skips = (path: string): boolean => {
    if (source.startsWith(path)) return false
    if (SKIPPED.test(basename(path)) || (only && !path.startsWith(only))) return true
    if (path.endsWith('/') && existsSync(join(dir, path, '.git'))) skipped.add(path)
    return skipped.has(path)
  }
  const stamps = new Stamps()
  const found = await walkFiles(dir, { skips, maxFiles: MAX_FILES, stamps })
  if (found) return { found, stamps, skipped: [...skipped], only }
  if (!only && source !== '/') return list(place, source, skippedBefore)
  const remedy = 'Give the topic a smaller directory.'
  throw new Problem('tooLarge', `${dir} has over ${MAX_FILES} files. ${remedy}`)
}

async function ignoredFolders(dir: string): Promise<string[]> {
  if (!(await findGitDir(dir))) return []
  const flags = ['--others', '--ignored', '--exclude-standard', '--directory', '-z']
  const ignored = await new Git(dir).fields('ls-files', ...flags).catch((): string[] => [])
  // Git also lists a folder that merely holds nothing but ignored files, and then those files.
  return ignored.filter(
    (path, index) => path.endsWith('/') && !ignored[index + 1]?.startsWith(path),
  )
}

/** The blob of each file that is as git's index has it. */
async function unchangedInGit(dir: string): Promise<Map<string, string>> {
  const blobs = new Map<string, string>()
  if (!(await findGitDir(dir))) return blobs
  const lines = await Git.inert(dir)
    .then((git) => git.fields('ls-files', '--stage', '--modified', '-v', '-z'))
    .catch(() => [])
  // A modified file is listed twice, the second time with another tag than H.
  for (const line of lines) {
    const [, tag, blob = '', path = ''] = /^(.) \d+ (\w+) \d\t(.*)$/s.exec(line) ?? []
    if (tag === 'H') blobs.set(path, blob)
    else blobs.delete(path)
  }
  return blobs
}

async function recall({ dir, copies }: ProjectDirs, file: FileState): Promise<WorkingFile> {
  const { kind, copy, stamp } = file
  const bytes = await (copy ? copies.get(copy) : readBlob(dir, file)).catch(() => undefined)
  return bytes ? { kind, bytes, id: await copies.put(bytes) } : { kind, id: stamp }
}

/** Git may have changed the line ends or run a filter, which the file's size gives away. */
async function readBlob(dir: string, { blob, size }: FileState): Promise<Buffer | undefined> {
  if (!blob || size > MAX_COPY_BYTES) return undefined
  const stored = await new Git(dir).bytes('cat-file', 'blob', blob)
  if (stored.length === size) return stored
  const withCrLf = Buffer.from(stored.toString('latin1').replaceAll('\n', '\r\n'), 'latin1')
  return withCrLf.length === size ? withCrLf : undefined
}
