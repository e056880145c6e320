import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { Problem } from '../../shared/protocol/problem.ts'
import { type Definition, parseTonel, type TonelFile } from '../../shared/smalltalk/tonel/index.ts'
import type { PackageFiles } from '../image/contract.ts'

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

/** One package on one side, at one moment. */
export class Snapshot {
  readonly texts: PackageFiles
  readonly files = new Map<string, TonelFile>()
  readonly definitions = new Map<string, Located>()

  /** `folder` is only for naming a file that cannot be read. */
  constructor(texts: PackageFiles = new Map(), folder = '') {
    this.texts = texts
    for (const [fileName, text] of texts) {
      const file = parseTonel(text, join(folder, fileName))
      this.files.set(fileName, file)
      const own = definesClass(file) ? [file.header, ...file.methods] : file.methods
      for (const definition of own) {
        const twin = this.definitions.get(definition.key)
        if (twin) {
          const places = `in ${join(folder, fileName)} and in ${twin.fileName}`
          throw new Problem('invalid', `${definition.key} is defined twice, ${places}. Keep one.`)
        }
        const version = digest(definition.canonical)
        this.definitions.set(definition.key, { definition, file, fileName, version })
      }
    }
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

export function definesClass(file: TonelFile): boolean {
  return file.kind === 'Class' || file.kind === 'Trait'
}

export function keysOf(...snapshots: Snapshot[]): string[] {
  return [...new Set(snapshots.flatMap(({ definitions }) => [...definitions.keys()]))].sort()
}

export function differingKeys(one: Snapshot, other: Snapshot): string[] {
  return keysOf(one, other).filter((key) => one.versionOf(key) !== other.versionOf(key))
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
