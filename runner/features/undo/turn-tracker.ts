import { resolve } from 'node:path'
import { type ChangeAuthor, isForeign } from '../../../shared/features/sync/schema.ts'
import type { Entry } from '../../../shared/protocol/entries.ts'
import { isInside } from '../../topics/directories.ts'
import type { Move, Snapshot, Sync, TopicSync, Version } from '../sync/index.ts'
import { excerptOf } from '../sync/index.ts'
import { idOf } from './image-state.ts'
import type { DefinitionChange } from './turn-records.ts'

const READING_TOOLS = new Set(['read', 'search', 'think', 'fetch'])

/** A turn, an undo or a restore that is under way, and so may be writing to a directory. */
export interface Writer {
  readonly title: string
  readonly dir: string
  /** The absolute paths that its agent said it edited. */
  readonly edited: Set<string>
  /** The other writers that were at work in its directory at any moment. */
  readonly overlapping: Set<Writer>
}

/** All the writers of one runner. */
export class Writers {
  readonly #active = new Set<Writer>()

  add(title: string, dir: string): Writer {
    const writer: Writer = { title, dir, edited: new Set(), overlapping: new Set() }
    for (const other of this.#active) {
      if (!isInside(dir, other.dir) && !isInside(other.dir, dir)) continue
      other.overlapping.add(writer)
      writer.overlapping.add(other)
    }
    this.#active.add(writer)
    return writer
  }

  delete(writer: Writer): void {
    this.#active.delete(writer)
  }
}

export function isTopic(author: ChangeAuthor | undefined, id: string): boolean {
  return author?.kind === 'topic' && author.id === id
}

/** Whether the author is a person or a topic, and so certainly is or is not a given topic. */
export function isKnown(author: ChangeAuthor | undefined): boolean {
  return author?.kind === 'human' || author?.kind === 'topic'
}

/** Notes what happens during one turn that its start and its end alone would not show. */
export class TurnTracker {
  readonly writer: Writer
  /** Others' versions that a sync carried or replaced. The turn's own work starts from these. */
  readonly laterStarts = new Map<string, DefinitionChange['before']>()
  /** The versions that the topic imported. */
  readonly imported = new Map<string, Version>()
  /** The definitions that were exported with no known author. */
  readonly exportsWithoutAuthor = new Set<string>()
  /** The packages that the image said were changed by anyone but the human. */
  readonly touchedPackages = new Set<string>()
  /** The topic's packages in the image, once they have been read. */
  imageAtStart: ReadonlyMap<string, Snapshot> | undefined
  usedTools = false
  /** The agent ran a tool, such as a shell, that may have written files without naming them. */
  mayHaveWrittenUnnamed = false
  readonly #topicId: string
  readonly #srcDir: string
  readonly #unsubscribe: (() => void)[]

  constructor({ topic, binding }: TopicSync, sync: Sync, writer: Writer) {
    this.writer = writer
    this.#topicId = topic.id
    this.#srcDir = sync.srcDir
    this.#unsubscribe = [
      binding.image.onChange(({ packages = [], by }) => {
        if (by !== 'human') for (const name of packages) this.touchedPackages.add(name)
      }),
      sync.onTransfer(({ srcDir, by, moves }) => {
        for (const move of moves) {
          if (move.to === 'image' && isTopic(by, topic.id)) this.#noteImport(move)
          if (move.to === 'files' && srcDir === this.#srcDir) this.#noteExport(move)
        }
      }),
    ]
  }

  noteEntry(entry: Entry): void {
    if (entry.kind !== 'tool') return
    this.usedTools = true
    const namesFiles =
      entry.status === 'completed' && entry.content.some(({ type }) => type === 'diff')
    const isOpen = entry.status === 'pending' || entry.status === 'running'
    const isAccounted =
      READING_TOOLS.has(entry.category) || (entry.category === 'edit' && (namesFiles || isOpen))
    this.mayHaveWrittenUnnamed ||= !isAccounted
    if (entry.status !== 'completed') return
    for (const part of entry.content) {
      if (part.type === 'diff') this.writer.edited.add(resolve(this.writer.dir, part.path))
    }
  }

  stop(): void {
    for (const unsubscribe of this.#unsubscribe) unsubscribe()
  }

  #noteImport({ pair, source, keys }: Move): void {
    this.touchedPackages.add(pair.name)
    for (const key of keys) {
      const [id, author] = [idOf(pair.name, key), pair.authorOf(key)]
      const byOthers = isKnown(author) && !isTopic(author, this.#topicId)
      if (byOthers && !isForeign({ author }, this.#srcDir)) {
        this.laterStarts.set(id, { ...this.laterStarts.get(id), image: excerptOf(pair.image, key) })
      }
      this.imported.set(id, source.versionOf(key))
    }
  }

  #noteExport({ pair, source, keys }: Move): void {
    for (const key of keys) {
      const [id, author] = [idOf(pair.name, key), pair.authorOf(key)]
      const [version, excerpt] = [source.versionOf(key), excerptOf(source, key)]
      const isFromImage = version === pair.image.versionOf(key)
      const isNew = version !== this.imageAtStart?.get(pair.name)?.versionOf(key)
      if (isFromImage && isNew && isTopic(author, this.#topicId)) continue
      if (isFromImage && isNew && !isKnown(author)) this.exportsWithoutAuthor.add(id)
      else this.laterStarts.set(id, { files: excerpt, image: isFromImage ? excerpt : undefined })
    }
  }
}
