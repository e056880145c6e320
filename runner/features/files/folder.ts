// Reads a topic's directory, and nothing outside it. `dir` is always a real path.
import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, join, relative, resolve, sep } from 'node:path'
import type { FileList, FileText } from '../../../shared/features/files/index.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { decodeText } from '../../../shared/support/encoding.ts'
import { fold } from '../../../shared/support/match.ts'
import { inNaturalOrder } from '../../../shared/support/text.ts'
import { storageProblem } from '../../system/files/errors.ts'
import { statsOf } from '../../system/files/stamps.ts'
import { walkFiles } from '../../system/files/walk.ts'
import { Git } from '../../system/processes/git.ts'
import { isInside } from '../../topics/directories.ts'
import { isBinary, readWorking } from '../review/index.ts'

const MAX_FOLDER_ENTRIES = 5000
const MAX_WALKED_FILES = 10_000
const NOT_SEARCHED = new Set(['.git', 'node_modules', 'pharo-local'])

/** Lists a folder or reads a file. A link is followed as long as it stays inside `dir`. */
export async function readPath(
  dir: string,
  path: string,
  maxBytes?: number,
): Promise<FileList | FileText> {
  const missing = new Problem('notFound', `The topic's directory has no ${path}. Check its name.`)
  const real = await realpath(resolve(dir, path)).catch(() => undefined)
  if (!real) throw missing
  if (!isInside(dir, real)) {
    throw new Problem('forbidden', `${path} leads out of the topic's directory, so it is not read.`)
  }
  const inside = relative(dir, real).replaceAll(sep, '/')
  const stats = await stat(real)
  if (stats.isDirectory()) return listFolder(real, inside && `${inside}/`)
  const contents = await readWorking(dir, inside, maxBytes)
  if (!contents) throw missing
  if ('omitted' in contents) return { bytes: stats.size, omitted: contents.omitted }
  const { bytes } = contents
  if (isBinary(bytes)) return { bytes: bytes.length, omitted: 'Binary file' }
  return { bytes: bytes.length, text: decodeText(bytes) }
}

async function listFolder(folder: string, prefix: string): Promise<FileList> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
    throw storageProblem('read', folder, error)
  })
  const sorted = entries
    .filter(({ name }) => name !== '.git')
    .sort((a, b) => +b.isDirectory() - +a.isDirectory() || inNaturalOrder(a.name, b.name))
  const paths = sorted.map((entry) => `${prefix}${entry.name}${entry.isDirectory() ? '/' : ''}`)
  return firstOf(paths, MAX_FOLDER_ENTRIES)
}

/** The files whose path has every word of `text`. Those whose name begins with it come first. */
export async function findFiles(dir: string, text: string, most: number): Promise<FileList> {
  const wanted = fold(text).trim().replace(/^\.\//, '')
  const words = wanted.split(/\s+/)
  const rank = (path: string): number =>
    [path, basename(path)].some((each) => fold(each).startsWith(wanted)) ? 0 : 1
  const found = (await searchablePaths(dir))
    .filter((path) => words.every((word) => fold(path).includes(word)))
    .map((path) => ({ path, rank: rank(path) }))
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
    .map(({ path }) => path)
  return firstOf(found, most)
}

/** In a repository, these are the files that git does not ignore. */
async function searchablePaths(dir: string): Promise<string[]> {
  const list = (...flags: string[]): Promise<string[]> =>
    new Git(dir).fields('ls-files', '-z', ...flags).catch(() => [])
  const known = new Set(await list('--cached', '--others', '--exclude-standard'))
  // Git still lists a file that was deleted but not staged.
  if (known.size > 0) return [...known].filter((path) => statsOf(join(dir, path)))
  const skips = (path: string): boolean => NOT_SEARCHED.has(basename(path))
  const walked = await walkFiles(dir, { skips, maxFiles: MAX_WALKED_FILES })
  if (walked) return [...walked.keys()]
  throw new Problem('failed', `${dir} has too many files to search. Open its folders instead.`)
}

function firstOf(paths: readonly string[], most: number): FileList {
  return { paths: paths.slice(0, most), more: Math.max(0, paths.length - most) }
}
