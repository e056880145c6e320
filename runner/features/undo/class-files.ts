// Reads the definitions that a changed file held before a turn and after it, in either format.
import { basename, dirname, join, posix } from 'node:path'
import {
  isHeaderPart,
  PACKAGE_MARKERS,
  partOf,
  readFileTree,
} from '../../../shared/smalltalk/filetree/index.ts'
import { decodeBytes } from '../../../shared/support/encoding.ts'
import { splitFileTreePath } from '../../image/library/filetree-folder.ts'
import { Snapshot } from '../sync/index.ts'
import type { TouchedFile } from './folder-state.ts'
import { readWorkingFile } from './working-file.ts'

const TONEL_CLASS_FILE = /^[^.].*\.(class|trait|extension)\.st$/
const HEADER_FILES = ['properties.json', 'properties.ston', 'README.md']

export interface Span {
  readonly before: Snapshot
  readonly after: Snapshot
}

export interface ClassFile extends TouchedFile {
  /** In FileTree, the files that define its class, without which it cannot be read. */
  readonly header?: readonly TouchedFile[]
}

/** The package whose folder holds this class file, if it is one. */
export function packageOf(dir: string, srcDir: string, path: string): string | undefined {
  const full = join(dir, path)
  const inTree = splitFileTreePath(full)
  if (inTree && dirname(inTree.dir) === srcDir) {
    const isCode = isHeaderPart(inTree.name) || partOf(inTree.name)?.role === 'method'
    return isCode && !isFolderMarker(path) ? inTree.packageName : undefined
  }
  const isCode = dirname(dirname(full)) === srcDir && TONEL_CLASS_FILE.test(basename(path))
  return isCode ? basename(dirname(full)) : undefined
}

/** The files that make a folder a source folder, a package or a FileTree extension. */
export function isFolderMarker(path: string): boolean {
  const name = splitFileTreePath(path)?.name
  if (name === undefined) return ['package.st', '.properties'].includes(basename(path))
  return PACKAGE_MARKERS.has(name) || /^[^/]+\.extension\/properties\.\w+$/.test(name)
}

/** Whether the file holds code, and so needs the markers of the folders around it. */
export function needsMarkers(path: string): boolean {
  const name = splitFileTreePath(path)?.name
  if (name === undefined) return /\.\w+\.st$/.test(path)
  return partOf(name) !== undefined && partOf(name)?.role !== 'stamps' && !isFolderMarker(path)
}

/** Gives each FileTree file its class's header. What the turn left alone is read from the disk. */
export async function withHeaders(
  dir: string,
  files: readonly TouchedFile[],
): Promise<ClassFile[]> {
  const known = new Map(files.map((file) => [file.path, file]))
  const fileAt = async (path: string): Promise<TouchedFile> => {
    const touched = known.get(path)
    if (touched) return touched
    const now = await readWorkingFile(dir, path)
    const file = { path, before: now, after: now }
    known.set(path, file)
    return file
  }
  const result: ClassFile[] = []
  for (const file of files) {
    const inTree = splitFileTreePath(file.path)
    const folder = inTree && partOf(inTree.name)?.folder
    const paths = folder ? HEADER_FILES.map((name) => posix.join(inTree.dir, folder, name)) : []
    result.push({ ...file, header: await Promise.all(paths.map(fileAt)) })
  }
  return result
}

/** Takes files of one package. Undefined unless they are valid, both before and after. */
export function spanOf(files: readonly ClassFile[]): Span | undefined {
  const all = files.flatMap((file) => [file, ...(file.header ?? [])])
  const packageName = splitFileTreePath(files[0]?.path ?? '')?.packageName
  const parse = (moment: keyof Span): Snapshot => {
    const texts = new Map<string, string>()
    for (const { path, [moment]: file } of all) {
      // An empty text is no valid code, which suits a link and a file that was not read.
      const bytes = (file?.kind !== 'link' && file?.bytes) || Buffer.alloc(0)
      if (file) texts.set(splitFileTreePath(path)?.name ?? basename(path), decodeBytes(bytes).text)
    }
    if (packageName === undefined) return new Snapshot(texts)
    const view = readFileTree(texts, packageName, '')
    return new Snapshot(view.texts, '', { places: view.places })
  }
  try {
    return { before: parse('before'), after: parse('after') }
  } catch {
    return undefined
  }
}
