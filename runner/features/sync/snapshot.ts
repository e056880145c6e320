import { basename, join } from 'node:path'
import { LRUCache } from 'lru-cache'
import { Problem } from '../../../shared/protocol/problem.ts'
import {
  defaultPathOf,
  lineIn,
  type Place,
  type TonelView,
} from '../../../shared/smalltalk/filetree/index.ts'
import {
  canonicalHeader,
  canonicalMethod,
  canonicalOf,
  type Definition,
  declarationOf,
  definesClass,
  isWithin,
  lineAt,
  methodSource,
  parseTonel,
  placementFault,
  protocolOf,
  type Style,
  syntaxFault,
  type TonelFile,
  UNCLASSIFIED,
} from '../../../shared/smalltalk/tonel/index.ts'
import { FILETREE_SUFFIX } from '../../image/library/filetree-folder.ts'
import { charsIn, keptWhileUsed } from '../../image/package-cache.ts'
import type { PackageFiles } from '../../image/types.ts'
import { digest } from '../../system/files/digest.ts'

export type Side = 'image' | 'files'

/** A digest of what a definition means, or `ABSENT`. */
export type Version = string
export const ABSENT: Version = ''

export interface Located {
  readonly definition: Definition
  readonly file: TonelFile
  readonly fileName: string
  readonly version: Version
  /** In a FileTree package, where it really is. `file` is then only its class written as Tonel. */
  readonly place?: Place | undefined
}

/** `file` is the path inside the source folder, such as `Shop/Cart.class.st`. */
export interface FilePosition {
  readonly file: string
  readonly line: number
}

/** A definition that cannot be imported as it is written. `cause` ends with the remedy. */
export interface ImportFault extends FilePosition {
  readonly name: string
  readonly cause: string
}

export const PACKAGE_FILE = 'package.st'

const INHERITED_LAYOUTS = ['variable', 'weak', 'ephemeron']

interface ParsedFile {
  readonly file: TonelFile
  readonly located: readonly Located[]
}

interface ParsedPackage {
  readonly byName: ReadonlyMap<string, ParsedFile>
  readonly texts: PackageFiles
  readonly files: ReadonlyMap<string, TonelFile>
  readonly definitions: ReadonlyMap<string, Located>
}

/**
 * By folder, since few files change between two looks. A look goes through every package in turn,
 * so none is found again unless all fit. The size is in characters, and holds both sides of Pharo.
 */
const lastParsed = new LRUCache<string, ParsedPackage>(keptWhileUsed(80_000_000))

interface SnapshotOptions {
  readonly name?: string
  readonly neighbours?: Style | undefined
  /** Given for a FileTree package. */
  readonly places?: TonelView['places'] | undefined
  /** The package's other side. Files that it has too are neither parsed nor kept a second time. */
  readonly other?: Snapshot | undefined
}

/** One package on one side, at one moment. */
export class Snapshot {
  readonly name: string
  readonly texts: PackageFiles
  readonly files: ParsedPackage['files']
  readonly definitions: ParsedPackage['definitions']
  /** For a package that has no files yet, how the packages beside it are written. */
  readonly neighbours: Style | undefined
  readonly isFileTree: boolean
  readonly #parsed: ParsedPackage

  /** `folder` names a file that cannot be read, and finds the last parse of the same place. */
  constructor(
    texts: PackageFiles = new Map(),
    folder = '',
    { name = nameIn(texts, folder), neighbours, places, other }: SnapshotOptions = {},
  ) {
    const last = lastParsed.get(folder)
    const earlier = [...(other ? [other.#parsed] : []), ...(last ? [last] : [])]
    const parsed = parsePackage(texts, folder, name, earlier)
    lastParsed.set(folder, parsed, { size: folder.length + charsIn(texts) })
    this.name = name
    this.neighbours = neighbours
    this.#parsed = parsed
    this.texts = parsed.texts
    this.files = parsed.files
    this.isFileTree = places !== undefined
    this.definitions = places
      ? new Map(
          [...parsed.definitions].map(([key, each]) => [key, { ...each, place: places.get(key) }]),
        )
      : parsed.definitions
  }

  get exists(): boolean {
    return this.texts.size > 0
  }

  versionOf(key: string): Version {
    return this.definitions.get(key)?.version ?? ABSENT
  }

  /** The path from the source folder of the file that has a definition here, or would get it. */
  pathOf({ definition, fileName }: Located, packageName = this.name): string {
    const here = this.definitions.get(definition.key)
    if (!this.isFileTree) return join(packageName, here?.fileName ?? fileName)
    const path = here?.place?.path ?? defaultPathOf(fileName, definition)
    return join(packageName + FILETREE_SUFFIX, path)
  }

  textOf(key: string): string {
    return this.definitions.get(key)?.definition.text ?? ''
  }
}

function nameIn(texts: PackageFiles, folder: string): string {
  const text = texts.get(PACKAGE_FILE)
  return text === undefined ? basename(folder) : parseTonel(text, join(folder, PACKAGE_FILE)).name
}

/** Takes all that it can from `earlier`, the texts too, so that the copies just read can be freed. */
function parsePackage(
  texts: PackageFiles,
  folder: string,
  name: string,
  earlier: readonly ParsedPackage[],
): ParsedPackage {
  const all = [...texts].map(([fileName, text]): [string, ParsedFile] => {
    const parses = earlier.flatMap(({ byName }) => byName.get(fileName) ?? [])
    const known = parses.find(({ file }) => file.text === text && file.packageName === name)
    if (known) return [fileName, known]
    return [fileName, locate(parseTonel(text, join(folder, fileName), name), fileName, parses[0])]
  })
  const same = earlier.find(
    ({ byName }) =>
      byName.size === all.length && all.every(([fileName, each]) => byName.get(fileName) === each),
  )
  if (same) return same
  const byName = new Map(all)
  return {
    byName,
    texts: new Map(all.map(([fileName, { file }]) => [fileName, file.text])),
    files: new Map(all.map(([fileName, { file }]) => [fileName, file])),
    definitions: definitionsIn([...byName.values()], folder),
  }
}

/** A method's version depends on its text alone, so those that `similar` has too are taken from it. */
function locate(file: TonelFile, fileName: string, similar?: ParsedFile): ParsedFile {
  const versions = new Map(
    similar?.located.map(({ definition, version }) => [definition.text, version]),
  )
  const own = definesClass(file) ? [file.header, ...file.methods] : file.methods
  const located = own.map((definition) => {
    const known = definition === file.header ? undefined : versions.get(definition.text)
    return { definition, file, fileName, version: known ?? digest(canonicalOf(definition)) }
  })
  return { file, located }
}

function definitionsIn(files: readonly ParsedFile[], folder: string): Map<string, Located> {
  const classes = new Map(
    files.flatMap(({ file }) => (definesClass(file) ? [[file.name, file]] : [])),
  )
  const definitions = new Map<string, Located>()
  for (const { file, located } of files) {
    for (const each of located) {
      const { key } = each.definition
      const twin = definitions.get(key)
      if (twin) {
        const places = `in ${join(folder, each.fileName)} and in ${twin.fileName}`
        throw new Problem('invalid', `${key} is defined twice, ${places}. Keep one.`)
      }
      if (each.definition === file.header) definitions.set(key, withInheritedType(each, classes))
      else definitions.set(key, classes.has(file.name) ? inOwnClass(each) : each)
    }
  }
  return definitions
}

/** A subclass takes its superclass's layout, also where its header does not say so. */
function withInheritedType(located: Located, classes: ReadonlyMap<string, TonelFile>): Located {
  const chain = new Set([located.file])
  for (const file of chain) {
    const { type, superclass } = declarationOf(file)
    if (INHERITED_LAYOUTS.includes(type)) {
      return {
        ...located,
        version: digest(canonicalHeader({ ...declarationOf(located.file), type })),
      }
    }
    const parent = type === 'normal' && classes.get(superclass)
    if (parent) chain.add(parent)
  }
  return located
}

/** A package cannot extend its own class. Pharo loads such a method, and drops its protocol. */
function inOwnClass(located: Located): Located {
  const { definition, file } = located
  const protocol = protocolOf(definition)
  if (!protocol.startsWith('*') || !isWithin(file.packageName, protocol.slice(1))) return located
  return { ...located, version: digest(canonicalMethod(UNCLASSIFIED, methodSource(definition))) }
}

export function filePositionOf(
  { definition, file, fileName, place }: Located,
  offset = definition.start,
): FilePosition {
  if (place) {
    const path = join(file.packageName + FILETREE_SUFFIX, place.path)
    return { file: path, line: lineIn(place, definition, offset) }
  }
  return { file: join(file.packageName, fileName), line: lineAt(file.text, offset) }
}

/** Which of `keys` Pharo would refuse, or load into another package than the snapshot's. */
export function faultsIn(
  { definitions, isFileTree }: Snapshot,
  keys: Iterable<string>,
  otherPackages: readonly string[] = [],
): ImportFault[] {
  return [...keys].flatMap((name) => {
    const located = definitions.get(name)
    if (!located) return []
    const { file, definition } = located
    const ownsClass = definitions.has(file.name)
    const fault =
      placementFault(file, definition, { ownsClass, otherPackages, isFileTree }) ??
      (definition.selector === undefined ? undefined : syntaxFault(definition))
    return fault ? { name, ...filePositionOf(located, fault.offset), cause: fault.cause } : []
  })
}

interface Comparison {
  readonly differingKeys: readonly string[]
}

const comparisons = new WeakMap<object, WeakMap<object, Comparison>>()

/** The very same object for as long as neither side has changed. */
export function comparisonOf(one: Snapshot, other: Snapshot): Comparison {
  const withOne = comparisons.get(one.definitions) ?? new WeakMap<object, Comparison>()
  const comparison = withOne.get(other.definitions) ?? { differingKeys: findDiffering(one, other) }
  comparisons.set(one.definitions, withOne.set(other.definitions, comparison))
  return comparison
}

export function differingKeys(one: Snapshot, other: Snapshot): readonly string[] {
  return comparisonOf(one, other).differingKeys
}

function findDiffering(one: Snapshot, other: Snapshot): string[] {
  if (one.definitions === other.definitions) return []
  const keys: string[] = []
  for (const [key, { version }] of one.definitions) {
    if (version !== other.versionOf(key)) keys.push(key)
  }
  for (const key of other.definitions.keys()) if (!one.definitions.has(key)) keys.push(key)
  return keys.sort()
}

export function classOfKey(key: string): string {
  return key.replace(/( class)?>>.*/s, '')
}

export function otherSide(side: Side): Side {
  return side === 'image' ? 'files' : 'image'
}
