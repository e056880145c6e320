import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import {
  type Definition,
  parseTonel,
  type TonelFile,
} from '../../../shared/smalltalk/tonel/index.ts'
import type { PackageFiles } from '../../image/types.ts'
import { Recent } from './recent.ts'

export type Side = 'image' | 'files'

/** A digest of what a definition means, or `ABSENT`. */
export type Version = string
export const ABSENT: Version = ''

export interface Located {
  readonly definition: Definition
  readonly file: TonelFile
  readonly fileName: string
  readonly version: Version
}

export const PACKAGE_FILE = 'package.st'

interface ParsedFile {
  readonly file: TonelFile
  readonly located: readonly Located[]
}

interface ParsedPackage {
  readonly byName: ReadonlyMap<string, ParsedFile>
  readonly files: ReadonlyMap<string, TonelFile>
  readonly definitions: ReadonlyMap<string, Located>
}

/** By folder, with this many characters of source in all. Few files change between two looks. */
const lastParsed = new Recent<ParsedPackage>(8_000_000)

/** One package on one side, at one moment. */
export class Snapshot {
  readonly texts: PackageFiles
  readonly files: ParsedPackage['files']
  readonly definitions: ParsedPackage['definitions']

  /** `folder` names a file that cannot be read, and finds the last parse of the same place. */
  constructor(texts: PackageFiles = new Map(), folder = '') {
    const parsed = parsePackage(texts, folder, lastParsed.get(folder))
    const chars = [...texts.values()].reduce((sum, text) => sum + text.length, folder.length)
    lastParsed.set(folder, parsed, chars)
    this.texts = texts
    this.files = parsed.files
    this.definitions = parsed.definitions
  }

  get exists(): boolean {
    return this.texts.size > 0
  }

  versionOf(key: string): Version {
    return this.definitions.get(key)?.version ?? ABSENT
  }

  textOf(key: string): string {
    return this.definitions.get(key)?.definition.text ?? ''
  }
}

function parsePackage(texts: PackageFiles, folder: string, last?: ParsedPackage): ParsedPackage {
  const byName = new Map<string, ParsedFile>()
  let changed = texts.size !== last?.byName.size
  for (const [fileName, text] of texts) {
    const known = last?.byName.get(fileName)
    const parsed = known?.file.text === text ? known : parseFile(text, folder, fileName)
    changed ||= parsed !== known
    byName.set(fileName, parsed)
  }
  if (last && !changed) return last
  const files = new Map([...byName].map(([fileName, { file }]) => [fileName, file]))
  return { byName, files, definitions: definitionsIn(byName.values(), folder) }
}

function parseFile(text: string, folder: string, fileName: string): ParsedFile {
  const file = parseTonel(text, join(folder, fileName))
  const own = definesClass(file) ? [file.header, ...file.methods] : file.methods
  const located = own.map((definition) => {
    return { definition, file, fileName, version: digest(definition.canonical) }
  })
  return { file, located }
}

function definitionsIn(files: Iterable<ParsedFile>, folder: string): Map<string, Located> {
  const definitions = new Map<string, Located>()
  for (const { located } of files) {
    for (const each of located) {
      const { key } = each.definition
      const twin = definitions.get(key)
      if (twin) {
        const places = `in ${join(folder, each.fileName)} and in ${twin.fileName}`
        throw new Problem('invalid', `${key} is defined twice, ${places}. Keep one.`)
      }
      definitions.set(key, each)
    }
  }
  return definitions
}

export function definesClass(file: TonelFile): boolean {
  return file.kind === 'Class' || file.kind === 'Trait'
}

export function differingKeys(one: Snapshot, other: Snapshot): string[] {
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

export function digest(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16)
}
