import { randomBytes } from 'node:crypto'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { ChangeAuthor } from '../../../shared/features/sync/schema.ts'
import { HistoryCause } from '../../../shared/features/undo/schema.ts'
import { Copies, FileVersion } from '../../system/files/copies.ts'
import { digest } from '../../system/files/digest.ts'
import { unlessMissing } from '../../system/files/errors.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'
import { Excerpt, excerptOf } from './excerpt.ts'
import type { Move } from './import-plan.ts'
import type { Side, Snapshot } from './snapshot.ts'

const ReplacedDefinition = z.object({
  side: z.enum(['image', 'files']),
  package: z.string(),
  key: z.string(),
  excerpt: Excerpt,
  /** Who had made this version in the image. */
  author: z.optional(ChangeAuthor),
})
type ReplacedDefinition = z.infer<typeof ReplacedDefinition>

const HistoryEntry = z.object({
  id: z.string(),
  at: z.number(),
  cause: HistoryCause,
  by: z.optional(ChangeAuthor),
  definitions: z.array(ReplacedDefinition),
  /** Whole files, by absolute path. */
  files: z.array(z.object({ path: z.string(), version: FileVersion })),
})
export type HistoryEntry = z.infer<typeof HistoryEntry>

export type Reason = Pick<HistoryEntry, 'cause' | 'by'>

export interface ReplacedFile {
  readonly path: string
  readonly kind: FileVersion['kind']
  readonly bytes: Uint8Array
}

/** A move needs no more than this of its pair, so that files can be kept with no image. */
type Replacement = Pick<Move, 'to' | 'source' | 'keys'> & {
  readonly pair: Partial<Record<Side, Snapshot>> & {
    readonly name: string
    authorOf?(key: string): ChangeAuthor | undefined
  }
}

const ENTRY_FILE = /^\d+-([\da-f]+)\.json$/

/** Keeps entries that are made within one millisecond in their order. */
let lastTime = 0

/** All that was overwritten or deleted in one source folder and its image. Nothing expires. */
export class OverwriteHistory {
  readonly copies: Copies
  readonly #folder: string

  constructor(dataDir: string, srcDir: string) {
    this.#folder = join(dataDir, 'history', digest(srcDir))
    this.copies = new Copies(join(this.#folder, 'copies'))
  }

  /** Saves what `moves` are about to replace. Moves that only add make no entry. */
  keep(moves: readonly Replacement[], reason: Reason): Promise<void> {
    return this.#add({ ...reason, definitions: moves.flatMap(replacedBy), files: [] })
  }

  async keepFiles(replaced: readonly ReplacedFile[], reason: Reason): Promise<void> {
    const files: HistoryEntry['files'] = []
    for (const { path, kind, bytes } of replaced) {
      files.push({ path, version: { kind, id: await this.copies.put(bytes, { flush: true }) } })
    }
    await this.#add({ ...reason, definitions: [], files })
  }

  /** The newest first. */
  async ids(): Promise<string[]> {
    return [...(await this.#fileNames()).keys()]
  }

  async read(id: string): Promise<HistoryEntry | undefined> {
    const name = (await this.#fileNames()).get(id)
    return name === undefined ? undefined : readStored(join(this.#folder, name), HistoryEntry)
  }

  /** The entries from `start` up to `end`, where the newest is 0. */
  async list(start = 0, end?: number): Promise<HistoryEntry[]> {
    const entries: HistoryEntry[] = []
    for (const name of [...(await this.#fileNames()).values()].slice(start, end)) {
      const entry = await readStored(join(this.#folder, name), HistoryEntry)
      if (entry) entries.push(entry)
    }
    return entries
  }

  async #add(entry: Omit<HistoryEntry, 'id' | 'at'>): Promise<void> {
    if (entry.definitions.length + entry.files.length === 0) return
    lastTime = Math.max(lastTime + 1, Date.now())
    // Random, so that entries restored from a backup never take the place of newer ones.
    const [at, id] = [lastTime, randomBytes(5).toString('hex')]
    await writeStored(join(this.#folder, `${at}-${id}.json`), { id, at, ...entry })
  }

  async #fileNames(): Promise<Map<string, string>> {
    const names = (await unlessMissing(this.#folder, readdir(this.#folder))) ?? []
    const newestFirst = names.sort().reverse()
    return new Map(
      newestFirst.flatMap((name): [string, string][] => {
        const id = ENTRY_FILE.exec(name)?.[1]
        return id ? [[id, name]] : []
      }),
    )
  }
}

function replacedBy({ pair, to: side, source, keys }: Replacement): ReplacedDefinition[] {
  const target = pair[side]
  return keys.flatMap((key) => {
    const excerpt = target && excerptOf(target, key)
    if (!excerpt || target.versionOf(key) === source.versionOf(key)) return []
    const author = side === 'image' ? pair.authorOf?.(key) : undefined
    return [{ side, package: pair.name, key, excerpt, author }]
  })
}
