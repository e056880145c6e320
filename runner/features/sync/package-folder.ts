import { mkdir, readdir, rm, rmdir, stat, writeFile } from 'node:fs/promises'
import { basename, dirname, join, sep } from 'node:path'
import { LRUCache } from 'lru-cache'
import { Problem } from '../../../shared/protocol/problem.ts'
import {
  PACKAGE_MARKERS,
  readFileTree,
  writeFileTree,
} from '../../../shared/smalltalk/filetree/index.ts'
import {
  hasConflictMarker,
  looksLikeTonel,
  type Style,
  styleOf,
  writeNameOnly,
} from '../../../shared/smalltalk/tonel/index.ts'
import { type DecodedFile, decodeBytes } from '../../../shared/support/encoding.ts'
import { type ListedFile, listFileTree } from '../../image/library/filetree-folder.ts'
import { folderNameOf, tonelPackagesIn } from '../../image/library/source-folder.ts'
import { charsIn, keptWhileUsed } from '../../image/package-cache.ts'
import type { PackageFiles } from '../../image/types.ts'
import { readBoundedFile } from '../../system/files/bounded.ts'
import { encodeLike } from '../../system/files/encoding.ts'
import { storageProblem, unlessMissing } from '../../system/files/errors.ts'
import { inSlices, readSmallFile } from '../../system/files/many.ts'
import { replaceFile } from '../../system/files/replace.ts'
import { Stamps } from '../../system/files/stamps.ts'
import { removeAbandonedTemps, tempBeside } from '../../system/files/temp-beside.ts'
import { refuseMixedEncodings } from '../../system/files/text-file.ts'
import { walkFiles } from '../../system/files/walk.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import { PACKAGE_FILE, Snapshot } from './snapshot.ts'

/** Names with a dot in front are editors' locks and macOS's resource forks. */
const SOURCE_FILE = /^[^.].*\.st$/
const TONEL_FILE = /^(package|[^.].*\.(class|trait|extension))\.st$/

/** How many other packages are asked how a new one should be written. */
const MAX_NEIGHBOURS = 15

const MAX_STAMPED_FILES = 20_000

/** By path. The size is in characters, and holds all of Pharo. */
const lastRead = new LRUCache<string, { stamps: Stamps; snapshot: Snapshot }>({
  ...keptWhileUsed(60_000_000),
  sizeCalculation: ({ snapshot }) => charsIn(snapshot.texts),
})

interface ReadFile {
  readonly path: string
  readonly decoded: DecodedFile | undefined
}

/**
 * The user's folder for one package. Only the files that hold its code are read or written. Callers
 * see Tonel, also where the folder is in the FileTree format.
 */
export class PackageFolder {
  readonly #srcDir: string
  readonly #name: string
  readonly #isFileTree: boolean
  readonly #path: string

  constructor(srcDir: string, name: string) {
    if (/^\.{0,2}$|[/\\\p{Cc}]/u.test(name)) {
      const cause = `The package ${JSON.stringify(name)} cannot be a folder`
      throw new Problem('invalid', `${cause}. Rename it, or leave it out of the topic.`)
    }
    this.#srcDir = srcDir
    this.#name = name
    const folder = folderNameOf(srcDir, name)
    this.#isFileTree = folder !== name
    this.#path = join(srcDir, folder)
  }

  /** `other` is the same package in the image, if that has been read. */
  async read(other?: Snapshot): Promise<Snapshot> {
    const last = lastRead.get(this.#path)
    if (last?.snapshot.name === this.#name && (await last.stamps.areCurrent())) return last.snapshot
    // Stamps that are older than the contents can only cause another read.
    const { stamps, paths } = await listAndStamp(this.#path)
    const snapshot = await this.#readSnapshot(other)
    await removeAbandonedTemps(this.#path, paths)
    if (snapshot.exists) lastRead.set(this.#path, { stamps, snapshot })
    else lastRead.delete(this.#path)
    return snapshot
  }

  async #readSnapshot(other: Snapshot | undefined): Promise<Snapshot> {
    const name = this.#name
    const files = await this.#readTexts()
    if (this.#isFileTree) {
      const { texts, places } = readFileTree(files, name, this.#path)
      const marker = files.size > 0 ? [[PACKAGE_FILE, writeNameOnly('Package', name)] as const] : []
      return new Snapshot(new Map([...marker, ...texts]), this.#path, { name, places, other })
    }
    const neighbours = files.size > 0 ? undefined : await this.#usualStyle()
    return new Snapshot(files, this.#path, { name, neighbours, other })
  }

  /** A folder that holds other files of the user's stays. */
  async removeIfEmpty(): Promise<void> {
    await rmdir(this.#path).catch(() => {})
  }

  async #readTexts(): Promise<PackageFiles> {
    const folder = await this.#confine(this.#path)
    const texts = new Map<string, string>()
    const listed = this.#isFileTree ? listFileTree(folder) : await listTonel(folder)
    for await (const { name, isPlain } of inSlices(listed)) {
      // What is no link cannot lead out of a folder that is already confined.
      const direct = `${folder}${sep}${name}`
      const bytes = isPlain ? readSmallFile(direct) : undefined
      const { path, decoded } = bytes ? decodeFile(direct, bytes) : await this.#readFile(name)
      if (!decoded) continue
      // Pharo loads a class from any `.st` file, but one with another name may just be a script.
      if (!this.#isFileTree && !TONEL_FILE.test(name) && !looksLikeTonel(decoded.text)) continue
      refuseConflictMarkers(path, decoded.text)
      texts.set(name, decoded.text)
    }
    return texts
  }

  /** How most of the packages beside this one are written, judged by one file of each. */
  async #usualStyle(): Promise<Style | undefined> {
    const styles: Style[] = []
    for (const name of tonelPackagesIn(this.#srcDir).slice(0, MAX_NEIGHBOURS)) {
      const dir = join(this.#srcDir, name)
      const entries = (await unlessMissing(dir, readdir(dir, { withFileTypes: true }))) ?? []
      const files = entries.filter((entry) => entry.isFile() && TONEL_FILE.test(entry.name))
      const file = files.find((entry) => entry.name.endsWith('.class.st')) ?? files[0]
      const bytes = file && readSmallFile(join(dir, file.name))
      if (bytes) styles.push(styleOf(decodeBytes(bytes)))
    }
    const votes = ({ spelling, lineEnd }: Style): number =>
      styles.filter((each) => each.spelling === spelling && each.lineEnd === lineEnd).length
    return styles.toSorted((a, b) => votes(b) - votes(a))[0]
  }

  /** Checks all that can be checked, and returns the step that writes. */
  async prepare(before: PackageFiles, after: PackageFiles): Promise<() => Promise<void>> {
    if (!this.#isFileTree) return this.#prepareFiles(before, after)
    const files = await this.#readTexts()
    const { texts } = readFileTree(files, this.#name, this.#path)
    const changes = new Map<string, string | undefined>()
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      if (name === PACKAGE_FILE || before.get(name) === after.get(name)) continue
      if (texts.get(name) !== before.get(name))
        refuseEdited(join(this.#path, basename(name, '.st')))
      changes.set(name, after.get(name))
    }
    const result = new Map(writeFileTree(files, changes, this.#name))
    for (const [name, text] of PACKAGE_MARKERS) {
      if (after.size === 0) result.delete(name)
      else if (files.size === 0) result.set(name, text)
    }
    return this.#prepareFiles(files, result)
  }

  async #prepareFiles(before: PackageFiles, after: PackageFiles): Promise<() => Promise<void>> {
    const steps: (() => Promise<void>)[] = []
    // Removals go first: where case does not count, a renamed class's two files are one.
    const gone = [...before.keys()].filter((name) => !after.has(name))
    const goneInAnyCase = new Set(gone.map((name) => name.toLowerCase()))
    for (const name of [...gone, ...after.keys()]) {
      const [old, text] = [before.get(name), after.get(name)]
      if (old === text) continue
      const { path, decoded } = await this.#readFile(name)
      const check = async (): Promise<void> => {
        if ((await this.#readFile(name)).decoded?.text !== old) refuseEdited(path)
      }
      if (old !== undefined || !goneInAnyCase.has(name.toLowerCase())) await check()
      if (text === undefined) {
        steps.push(() => check().then(() => this.#remove(name)))
      } else {
        const bytes = encodeLike(decoded, text) ?? refuseEncoding(path)
        steps.push(() => replaceUserFile(path, bytes, check))
      }
    }
    return async () => {
      try {
        if (steps.length > 0 && before.size === 0) await this.#create()
        for (const step of steps) await step()
      } catch (cause) {
        throw cause instanceof Problem ? cause : storageProblem('write to', this.#path, cause)
      }
    }
  }

  /** Pharo cannot read a FileTree package in which a class's folder is left empty. */
  async #remove(name: string): Promise<void> {
    await rm(join(this.#path, name))
    for (let folder = dirname(name); folder !== '.'; folder = dirname(folder)) {
      await rmdir(join(this.#path, folder)).catch(() => {})
    }
  }

  /** Without `.properties`, Iceberg and Metacello would take a new source folder for FileTree. */
  async #create(): Promise<void> {
    await mkdir(this.#srcDir, { recursive: true })
    if ((await readdir(this.#srcDir)).length === 0) {
      await writeFile(join(this.#srcDir, '.properties'), '{\n\t#format : #tonel\n}\n', {
        flag: 'wx',
      })
    }
    await mkdir(await this.#confine(this.#path), { recursive: true })
  }

  async #readFile(name: string): Promise<ReadFile> {
    const path = await this.#confine(join(this.#path, name))
    // The source folder may be the root, where a link could lead to the runner's settings.
    if (!SOURCE_FILE.test(basename(path)) && basename(path) !== basename(name)) {
      const cause = `${join(this.#path, name)} leads to ${path}, which is not a ${this.#isFileTree ? 'FileTree' : 'Tonel'} file`
      throw new Problem('forbidden', `${cause}. Remove the link.`)
    }
    return decodeFile(path, await unlessMissing(path, readBoundedFile(path)))
  }

  async #confine(path: string): Promise<string> {
    const [root, real] = await Promise.all([resolveLinks(this.#srcDir), resolveLinks(path)])
    if (isInside(root, real)) return real
    const cause = `${path} leads out of the source folder, to ${real}`
    throw new Problem('forbidden', `${cause}. Replace the link with what it points to.`)
  }
}

async function listAndStamp(folder: string): Promise<{ stamps: Stamps; paths: Iterable<string> }> {
  const stamps = new Stamps()
  const files = await walkFiles(folder, { skips: () => false, maxFiles: MAX_STAMPED_FILES, stamps })
  // What a link leads to has no stamp here.
  if (!files || [...files.values()].some((stats) => stats.isSymbolicLink())) stamps.doubt()
  return { stamps, paths: files?.keys() ?? [] }
}

async function listTonel(folder: string): Promise<ListedFile[]> {
  const entries = (await unlessMissing(folder, readdir(folder, { withFileTypes: true }))) ?? []
  return entries
    .map((entry) => ({ name: entry.name, isPlain: entry.isFile() }))
    .filter(({ name, isPlain }) => TONEL_FILE.test(name) || (SOURCE_FILE.test(name) && isPlain))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
}

function decodeFile(path: string, bytes: Uint8Array | undefined): ReadFile {
  if (bytes) refuseMixedEncodings(path, bytes)
  return { path, decoded: bytes && decodeBytes(bytes) }
}

/** `check` runs as late as it can, so that an edit made meanwhile is not written over. */
async function replaceUserFile(
  path: string,
  bytes: Uint8Array,
  check: () => Promise<void>,
): Promise<void> {
  const old = await unlessMissing(path, stat(path))
  await mkdir(dirname(path), { recursive: true })
  await replaceFile(path, bytes, { temp: tempBeside(path), keepMode: old?.mode, check })
}

/** Inside a method's brackets, the markers would pass for its source. */
function refuseConflictMarkers(path: string, text: string): void {
  if (!hasConflictMarker(text)) return
  const place = `${path}, line ${text.split(/\r\n?|\n/).findIndex(hasConflictMarker) + 1}`
  throw new Problem('conflict', `${place}: this is a git conflict marker. Resolve the conflict.`)
}

function refuseEdited(path: string): never {
  throw new Problem('conflict', `${path} was edited during the sync. Sync again.`)
}

function refuseEncoding(path: string): never {
  const cause = `${path} is in Windows-1252, which cannot hold the new text`
  throw new Problem('invalid', `${cause}. Save it as UTF-8 and sync again.`)
}
