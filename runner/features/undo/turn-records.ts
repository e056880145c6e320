import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import { ChangesEntry } from '../../../shared/features/undo/state.ts'
import { Copies, FileVersion } from '../../system/files/copies.ts'
import { unlessMissing } from '../../system/files/errors.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'
import { ABSENT, Excerpt, excerptOf, Snapshot } from '../sync/index.ts'
import { FolderState } from './folder-state.ts'
import { ImageStart } from './image-state.ts'

export const TURNS_KEPT = 100
const RECORD_VERSION = 2

/** Why a change may not be the turn's own. */
const Doubt = z.optional(z.object({ reason: z.string(), diff: z.string() }))

/** Null where the definition was not there, and absent where that side was not read. */
const Before = z.optional(z.nullable(Excerpt))

const DefinitionChange = z.object({
  package: z.string(),
  key: z.string(),
  before: z.object({ files: Before, image: Before }),
  /** The versions that are the turn's work. A later sync may have carried one to the other side. */
  own: z.array(z.string()),
  /** The versions that others had made when the turn ended. */
  others: z.array(z.string()),
  /** The version that both sides had agreed on before, if that is known. */
  agreed: z.optional(z.string()),
  inImage: z.boolean(),
  doubt: Doubt,
})
export type DefinitionChange = z.infer<typeof DefinitionChange>

const FileChange = z.object({
  path: z.string(),
  before: z.nullable(FileVersion),
  after: z.nullable(FileVersion),
  /** The ids of the definitions that changed in it. With any, it need not be put back whole. */
  definitions: z.array(z.string()),
  doubt: Doubt,
})
export type FileChange = z.infer<typeof FileChange>

/** What a turn or an undo changed, with all that it takes to put that back. */
const Work = z.object({
  /** Absent in the records of 0.1.0, which have no whole files. */
  dir: z.optional(z.string()),
  srcDir: z.string(),
  definitions: z.array(DefinitionChange),
  files: z.array(FileChange),
  /** What cannot be put back, and why. */
  beyondUndo: z.array(z.object({ name: z.string(), reason: z.string() })),
  /** The turn may have changed the image in ways that are not listed. */
  imageUnread: z.boolean(),
})
export type Work = z.infer<typeof Work>

const TurnRecord = z.object({
  entry: ChangesEntry,
  work: Work,
  /** Present while the turn is undone. */
  undo: z.optional(z.object({ at: z.number(), work: Work })),
})
export type TurnRecord = z.infer<typeof TurnRecord>

const TurnStart = z.object({
  turn: z.string(),
  srcDir: z.string(),
  folder: FolderState,
  image: z.optional(ImageStart),
  /** An image was running, whether or not it could be read. */
  hadImage: z.boolean(),
})
export type TurnStart = z.infer<typeof TurnStart>

/** A turn that started with everything as the turn `as` did. */
const SameStart = z.object({ turn: z.string(), as: z.string() })

const SideV1 = z.optional(
  z.object({ before: z.array(z.tuple([z.string(), z.string()])), after: z.array(z.string()) }),
)

/** What 0.1.0 wrote: for each side, the files before the turn and each key's version after it. */
const TurnRecordV1 = z.object({
  entry: ChangesEntry,
  srcDir: z.string(),
  packages: z.array(
    z.object({
      name: z.string(),
      keys: z.array(z.string()),
      spared: z.array(z.string()),
      files: SideV1,
      image: SideV1,
    }),
  ),
})

/** One topic's undoable turns, and the start of its latest turn. */
export class TurnRecords {
  readonly copies: Copies
  readonly #folder: string
  readonly #start: string
  readonly #sameStart: string
  #written: TurnStart | undefined

  constructor(folder: string) {
    this.#folder = folder
    this.#start = join(folder, 'start.json')
    this.#sameStart = join(folder, 'same-start.json')
    this.copies = new Copies(join(folder, 'copies'))
  }

  async readStart(): Promise<TurnStart | undefined> {
    const start = await readStored(this.#start, TurnStart)
    const same = await readStored(this.#sameStart, SameStart)
    return start && same?.as === start.turn ? { ...start, turn: same.turn } : start
  }

  /** A large project's start takes megabytes, so one that repeats the last only refers to it. */
  async writeStart(start: TurnStart): Promise<void> {
    const last = this.#written
    if (last && isDeepStrictEqual(last, { ...start, turn: last.turn })) {
      return writeStored(this.#sameStart, { turn: start.turn, as: last.turn })
    }
    this.#written = undefined
    await writeStored(this.#start, start)
    this.#written = start
  }

  async read(item: number): Promise<TurnRecord | undefined> {
    const stored = await readStored(
      this.#pathOf(item),
      z.union([TurnRecord, TurnRecordV1]),
      RECORD_VERSION,
    )
    return stored && 'packages' in stored ? upgrade(stored) : stored
  }

  write(record: TurnRecord): Promise<void> {
    return writeStored(this.#pathOf(record.entry.item), record, RECORD_VERSION)
  }

  /** The newest first. */
  async *all(): AsyncGenerator<TurnRecord> {
    for (const item of await this.#items()) {
      const record = await this.read(item)
      if (record) yield record
    }
  }

  remove(item: number): Promise<void> {
    return rm(this.#pathOf(item), { force: true })
  }

  /** Drops the oldest turns, and the copies that neither `start` nor any other turn needs. */
  async prune({ folder, image }: TurnStart): Promise<void> {
    const old = (await this.#items()).slice(TURNS_KEPT)
    if (old.length === 0) return
    for (const item of old) await this.remove(item)
    const needed = new Set(folder.files.flatMap(({ copy }) => copy ?? []))
    for (const [, files] of image?.packages ?? []) for (const [, id] of files) needed.add(id)
    for await (const { work, undo } of this.all()) {
      for (const { before } of [...work.files, ...(undo?.work.files ?? [])]) {
        if (before) needed.add(before.id)
      }
    }
    await this.copies.removeAllBut(needed)
  }

  erase(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true })
  }

  async #items(): Promise<number[]> {
    const names = (await unlessMissing(this.#folder, readdir(this.#folder))) ?? []
    const items = names.filter((name) => /^\d+\.json$/.test(name))
    return items.map((name) => Number.parseInt(name, 10)).sort((one, other) => other - one)
  }

  #pathOf(item: number): string {
    return join(this.#folder, `${item}.json`)
  }
}

function upgrade({ entry, srcDir, packages }: z.infer<typeof TurnRecordV1>): TurnRecord {
  const definitions = packages.flatMap(({ name, keys, spared, ...sides }) => {
    const [files, image] = [sides.files, sides.image].map(
      (side) => side && { before: new Snapshot(new Map(side.before)), after: side.after },
    )
    return keys.map((key, index): DefinitionChange => {
      const changedOn = (side: typeof files): string[] => {
        const version = side?.after[index] ?? ABSENT
        return side && version !== side.before.versionOf(key) ? [version] : []
      }
      const [inImage, others] = spared.includes(key)
        ? [[], changedOn(image)]
        : [changedOn(image), []]
      const agreed = files?.before.versionOf(key)
      return {
        package: name,
        key,
        before: {
          files: files && excerptOf(files.before, key),
          image: image && excerptOf(image.before, key),
        },
        own: [...changedOn(files), ...inImage],
        others,
        agreed: agreed === image?.before.versionOf(key) ? agreed : undefined,
        inImage: inImage.length > 0,
      }
    })
  })
  return { entry, work: { srcDir, definitions, files: [], beyondUndo: [], imageUnread: false } }
}
