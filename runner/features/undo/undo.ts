import type { ChangeAuthor } from '../../../shared/features/sync/schema.ts'
import type { HistoryCause, HistoryLine, UndoPlan } from '../../../shared/features/undo/schema.ts'
import type { ChangesEntry } from '../../../shared/features/undo/state.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { OverwriteHistory, tellAgent } from '../sync/index.ts'
import { unlessPaused } from './image-state.ts'
import { questionsOf, selectWork, withImageEdits } from './questions.ts'
import { findEntry, lineOf, narrow, restoreEntry, restorerOf } from './restore.ts'
import { revert } from './revert.ts'
import type { Target } from './rewrite.ts'
import type { TurnChanges, UndoParts } from './turn-changes.ts'
import { TURNS_KEPT, type TurnRecord, type Work } from './turn-records.ts'

/** Keeps a card small. It lists no more changes than this either. */
const KEPT_NAMES = 200

/** A topic's undo, redo and restore. Each runs between turns. */
export class Undo {
  readonly #parts: UndoParts
  readonly #turns: TurnChanges

  constructor(parts: UndoParts, turns: TurnChanges) {
    this.#parts = parts
    this.#turns = turns
  }

  /** Without `item`, it is about the last turn that changed anything and is not undone. */
  async plan(item: number | undefined): Promise<UndoPlan> {
    const { entry, work } = await this.#undoable(item)
    return { item: entry.item, questions: questionsOf(await this.#complete(work)) }
  }

  undo(item: number, take: readonly string[] | undefined): Promise<ChangesEntry> {
    return this.#parts.topic.whileIdle('undo', async () => {
      const record = await this.#undoable(item)
      const { work, kept } = selectWork(await this.#complete(record.work), take)
      if (work.imageUnread && work.definitions.length + work.files.length + kept.length === 0) {
        const cause = 'The image was not read during that turn, and nothing of it can be found now'
        throw new Problem(
          'notFound',
          `${cause}. It cannot be undone. An earlier turn can, by its id.`,
        )
      }
      const { inverse, filesOnly } = await this.#revert(work, 'undo')
      const undo = { at: this.#parts.topic.clock.now(), work: inverse }
      await this.#parts.records.write({ ...record, undo })
      tellAgent(this.#parts.topic, 'The user undid your changes to', namesIn(work))
      const state = { undone: true, filesOnly, kept: kept.slice(0, KEPT_NAMES) }
      return this.#show({ ...record.entry, ...state })
    })
  }

  /** Without `item`, it takes back the latest undo. */
  redo(item: number | undefined): Promise<ChangesEntry> {
    return this.#parts.topic.whileIdle('redo', async () => {
      const { records, topic } = this.#parts
      const record = item === undefined ? await this.#lastUndone() : await records.read(item)
      if (!record?.undo) throw new Problem('notFound', 'There is no undo to take back.')
      const { filesOnly } = await this.#revert(record.undo.work, 'redo')
      await records.write({ ...record, undo: undefined })
      tellAgent(topic, 'The user brought back your changes to', namesIn(record.undo.work))
      return this.#show({ ...record.entry, filesOnly })
    })
  }

  restore(id: string, only: readonly string[] | undefined): Promise<HistoryLine> {
    const { topic, binding, folder, dataDir } = this.#parts
    return topic.whileIdle('restore', async () => {
      const [dir, { srcDir }] = [await topic.directory(), await folder()]
      const whole = await findEntry(new OverwriteHistory(dataDir, srcDir), id)
      const entry = only ? narrow(dir, whole, only) : whole
      const withImage = entry.definitions.some(({ side }) => side === 'image')
      if (withImage) await binding.use()
      const place = { dir, srcDir, withImage }
      await this.#write(place, 'restore', restorerOf(entry, srcDir), (at) =>
        restoreEntry(at, entry),
      )
      const line = lineOf(dir, entry)
      const names = line.items.map(({ name, side }) => `${name} (in the ${side})`)
      tellAgent(topic, 'The user restored earlier versions of', names)
      return line
    })
  }

  async #undoable(item: number | undefined): Promise<TurnRecord> {
    const { topic, records } = this.#parts
    if (topic.card().turn !== undefined) {
      throw new Problem('conflict', 'The agent is working. Wait for its turn to end, or cancel it.')
    }
    await this.#turns.settled()
    const record = item === undefined ? await this.#lastNotUndone() : await records.read(item)
    const gap = this.#turns.unrecorded
    if (gap && (item === undefined ? gap.item > (record?.entry.item ?? 0) : gap.item === item)) {
      const earlier = record
        ? ` To undo an earlier one, name it: \`--turn ${record.entry.item}\`.`
        : ''
      throw new Problem('conflict', `That turn cannot be undone. ${gap.reason}${earlier}`)
    }
    if (record && !record.undo) return record
    if (item === undefined) {
      throw new Problem('notFound', 'No turn of this topic has changes left to undo.')
    }
    const reach = `The last ${TURNS_KEPT} turns with changes can be undone, in the topic that made them`
    throw new Problem('notFound', `There is nothing to undo for that turn. ${reach}.`)
  }

  async #lastNotUndone(): Promise<TurnRecord | undefined> {
    for await (const record of this.#parts.records.all()) if (!record.undo) return record
    return undefined
  }

  async #lastUndone(): Promise<TurnRecord | undefined> {
    let last: TurnRecord | undefined
    for await (const record of this.#parts.records.all()) {
      if ((record.undo?.at ?? 0) > (last?.undo?.at ?? 0)) last = record
    }
    return last
  }

  /** An image that does not start is treated as one that is closed. */
  async #lookForImage(): Promise<void> {
    const { binding } = this.#parts
    await binding.wake().catch(() => {})
    await binding.image.refresh()
  }

  async #complete(work: Work): Promise<Work> {
    const { topic, binding, forFolder } = this.#parts
    if (!work.imageUnread) return work
    await this.#lookForImage()
    if (!binding.find()) return work
    const pairs = await unlessPaused(forFolder(work.srcDir).look(topic.card().packages))
    if (pairs) return withImageEdits(work, pairs, topic.id)
    const reason = 'It was not read during the turn, and the sync is paused.'
    return { ...work, beyondUndo: [...work.beyondUndo, { name: 'the image', reason }] }
  }

  async #revert(work: Work, cause: HistoryCause): Promise<{ inverse: Work; filesOnly?: true }> {
    const { topic, binding, folder, records } = this.#parts
    const dir = await topic.directory()
    const { srcDir, definitions } = work
    if (work.dir ? work.dir !== dir : srcDir !== (await folder()).srcDir) {
      const place = work.dir ?? srcDir
      throw new Problem(
        'conflict',
        `That turn changed ${place}. Point the topic at it again first.`,
      )
    }
    const concernsImage = definitions.length > 0 || work.imageUnread
    if (concernsImage) await this.#lookForImage()
    const withImage =
      concernsImage && (binding.find() !== undefined || definitions.some(({ inImage }) => inImage))
    if (withImage) await binding.use()
    const inverse = await this.#write(
      { dir, srcDir, withImage },
      cause,
      binding.authorIn(srcDir),
      (at) => revert({ ...at, copies: records.copies }, work),
    )
    return concernsImage && !withImage ? { inverse, filesOnly: true } : { inverse }
  }

  /** Turns that are under way in the same folder must not take what `change` writes for their own. */
  async #write<T>(
    { dir, srcDir, withImage }: { dir: string; srcDir: string; withImage: boolean },
    cause: HistoryCause,
    by: ChangeAuthor,
    change: (target: Target) => Promise<T>,
  ): Promise<T> {
    const { topic, writers, forFolder, dataDir } = this.#parts
    const [sync, history] = [forFolder(srcDir).as(by), new OverwriteHistory(dataDir, srcDir)]
    const writer = writers.add(topic.card().title, dir)
    try {
      return await change({ dir, sync, history, withImage, reason: { cause, by } })
    } finally {
      writers.delete(writer)
    }
  }

  #show(entry: ChangesEntry): ChangesEntry {
    this.#parts.topic.recorder.write({ kind: 'changes', ...entry })
    return entry
  }
}

function namesIn({ definitions, files }: Work): string[] {
  const whole = files.filter((file) => file.definitions.length === 0)
  return [...definitions.map(({ key }) => key), ...whole.map(({ path }) => path)]
}
