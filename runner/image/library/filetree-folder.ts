// The files of a FileTree package on disk.
import { type Dirent, readdirSync } from 'node:fs'
import { join, sep } from 'node:path'
import {
  type FileTreeFiles,
  PACKAGE_MARKERS,
  partOf,
} from '../../../shared/smalltalk/filetree/index.ts'
import { hasCode, storageProblem } from '../../system/files/errors.ts'
import { readTextFile } from '../../system/files/text-file.ts'

export const FILETREE_SUFFIX = '.package'

const CODE_FOLDER = /^[^./][^/]*\.(class|trait|extension)(\/(instance|class))?$/
const IN_PACKAGE =
  /^((?:.*[/\\])?([^/\\]+)\.package)[/\\]((?:[^/\\]+\.(?:class|trait|extension)[/\\].+)|[^/\\]+)$/

export interface ListedFile {
  /** From the package's folder, with `/` between the parts. */
  readonly name: string
  /** False for a link, and for a file behind one. */
  readonly isPlain: boolean
}

/** The files that hold a package's code or mark its folder, or those of one of its classes. */
export function* listFileTree(dir: string, folder = '', isPlain = true): Iterable<ListedFile> {
  for (const entry of entriesOf(join(dir, folder))) {
    const name = folder ? `${folder}/${entry.name}` : entry.name
    if (CODE_FOLDER.test(name)) yield* listFileTree(dir, name, isPlain && entry.isDirectory())
    else if (partOf(name) || PACKAGE_MARKERS.has(name)) {
      yield { name, isPlain: isPlain && entry.isFile() }
    }
  }
}

/** The files of one class that `wanted` accepts. Links are not followed. */
export async function readClassFiles(
  dir: string,
  folder: string,
  wanted = (_name: string): boolean => true,
): Promise<FileTreeFiles> {
  const files = new Map<string, string>()
  for (const { name, isPlain } of listFileTree(dir, folder)) {
    if (isPlain && wanted(name)) files.set(name, (await readTextFile(join(dir, name))) ?? '')
  }
  return files
}

/** Divides the path of a file that lies in a FileTree package, or in one of its classes. */
export function splitFileTreePath(
  path: string,
): { dir: string; packageName: string; name: string } | undefined {
  const [, dir, packageName, name] = IN_PACKAGE.exec(path) ?? []
  return dir && packageName && name
    ? { dir, packageName, name: name.replaceAll(sep, '/') }
    : undefined
}

function entriesOf(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true })
  } catch (cause) {
    if (hasCode(cause, 'ENOENT') || hasCode(cause, 'ENOTDIR')) return []
    throw storageProblem('read', dir, cause)
  }
}
