import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import * as z from 'zod/mini'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { listNames } from '../../../shared/support/text.ts'
import { folderNameOf } from '../../image/library/source-folder.ts'
import { fitDetails } from '../../topics/bodies.ts'
import type { Snapshot, Sync, TopicSync } from '../sync/index.ts'
import { packageOf, spanOf, withHeaders } from './class-files.ts'
import { changesSince, filesAtStart, type ProjectDirs, readFolderState } from './folder-state.ts'
import {
  isChanged,
  loadPackages,
  readImageAtEnd,
  readImageAtStart,
  saveImageStart,
} from './image-state.ts'
import { questionsOf } from './questions.ts'
import type { TurnRecords, TurnStart, Work } from './turn-records.ts'
import { TurnTracker, type Writers } from './turn-tracker.ts'
import { findWork, type TurnWork } from './turn-work.ts'

/** The id of the last turn that was recorded, or said to be past undoing. */
const ACCOUNTED = 'undo.accounted'
/** The last turn that could not be recorded, which an undo must never pass over. */
const UNRECORDED = 'undo.unrecorded'
const Unrecorded = z.object({ item: z.number(), reason: z.string() })

export interface UndoParts extends TopicSync {
  readonly records: TurnRecords
  readonly writers: Writers
  readonly dataDir: string
  readonly home: string
  /** The sync of a source folder that need no longer be the topic's. */
  forFolder(srcDir: string): Sync
}

/** Shows what each turn changed, and keeps what it takes to undo it. No failure here fails a turn. */
export class TurnChanges {
  readonly #parts: UndoParts
  readonly #order = new Serial()
  /** The latest turn's start, which spares the next one the reading of unchanged files. */
  #start: TurnStart | undefined
  #tracker: TurnTracker | undefined
  #trouble: string | undefined
  #stopped = false

  constructor(parts: UndoParts) {
    this.#parts = parts
    const { recorder } = parts.topic
    const last = recorder.head.card?.lastTurn
    if (last && last.id !== recorder.local(ACCOUNTED, z.string())) {
      void this.#order.run(() => this.#recover(last.id, last.reason === 'interrupted'))
    }
  }

  get unrecorded(): z.infer<typeof Unrecorded> | undefined {
    return this.#parts.topic.recorder.local(UNRECORDED, Unrecorded)
  }

  get tracker(): TurnTracker | undefined {
    return this.#tracker
  }

  /** Resolves once every turn that has ended is recorded. */
  settled(): Promise<void> {
    return this.#order.run(() => {})
  }

  begin(turn: string): Promise<void> {
    return this.#order.run(async () => {
      try {
        this.#start = await this.#readStart(turn)
        // The prompt does not wait for the disk. If the write is lost, `#recover` says so.
        const start = this.#start
        void this.#order.run(async () => {
          await setImmediate()
          await this.#parts.records.writeStart(start).catch(() => {})
        })
      } catch (error) {
        this.#trouble = messageOf(error)
      }
    })
  }

  /** Does nothing the second time for a turn. */
  end(turn: string): Promise<void> {
    return this.#order.run(async () => {
      const { recorder } = this.#parts.topic
      if (this.#stopped || recorder.local(ACCOUNTED, z.string()) === turn) return
      if (this.#start?.turn === turn) await this.#record(this.#start, this.#tracker)
      else if (this.#trouble) this.#giveUp(turn, this.#trouble)
      else recorder.setLocal(ACCOUNTED, turn)
      this.#trouble = undefined
      this.#stopTracking()
    })
  }

  /** Records work between turns, which writes files without naming them, as a turn of its own. */
  async asTurn<T>(work: () => Promise<T>): Promise<T> {
    const { recorder } = this.#parts.topic
    const turn = randomUUID()
    await this.begin(turn)
    const lastTurn = recorder.local(ACCOUNTED, z.string())
    if (this.#tracker) this.#tracker.mayHaveWrittenUnnamed = true
    try {
      return await work()
    } finally {
      await this.end(turn)
      // A restart compares this with the agent's last turn.
      if (!this.#stopped) recorder.setLocal(ACCOUNTED, lastTurn)
    }
  }

  /**
   * The names of the definitions that the turn `item` changed. Without it they are the running
   * turn's so far, or if it has none, those of the latest turn that has some and is not undone.
   */
  changedDefinitions(item?: number): Promise<string[]> {
    const namesIn = ({ definitions }: Work): string[] => [
      ...new Set(definitions.map(({ key }) => key)),
    ]
    return this.#order.run(async () => {
      if (item === undefined && this.#start && this.#tracker) {
        const { work } = await this.#findWork(this.#start, this.#tracker)
        if (work.definitions.length > 0) return namesIn(work)
      }
      for await (const { entry, work, undo } of this.#parts.records.all()) {
        if (item === undefined && entry.item < (this.unrecorded?.item ?? 0)) {
          throw new Problem('failed', 'What the latest turn changed is not known. Name the code.')
        }
        const isWanted = item === undefined ? work.definitions.length > 0 : entry.item === item
        if (isWanted && !undo) return namesIn(work)
      }
      const cause =
        item === undefined
          ? 'No turn of this topic has changed a class or a method'
          : "That turn's changes are undone, or no longer kept"
      throw new Problem('notFound', `${cause}. Name the code instead.`)
    })
  }

  stop(): void {
    this.#stopped = true
    this.#stopTracking()
  }

  async #readStart(turn: string): Promise<TurnStart> {
    const { topic, binding, folder, records, writers } = this.#parts
    const dir = await topic.directory()
    // With a broken `.project` there are no packages, but every file can still be put back.
    const sync = await folder().catch(() => this.#parts.forFolder(dir))
    const { srcDir } = sync
    const tracker = new TurnTracker(this.#parts, sync, writers.add(topic.card().title, dir))
    this.#tracker = tracker
    const last = this.#start ?? (await records.readStart().catch(() => undefined))
    const hadImage = binding.find() !== undefined
    const state = await readImageAtStart(this.#parts, sync)
    tracker.imageAtStart = state?.packages
    const image = state && (await saveImageStart(state, srcDir, records.copies, last?.image))
    const files = await readFolderState(this.#placeOf(dir, srcDir), last?.folder)
    return { turn, srcDir, folder: files, image, hadImage }
  }

  /** For a turn that ended while the runner was stopping or stopped. */
  async #recover(turn: string, wasInterrupted: boolean): Promise<void> {
    const { records, binding } = this.#parts
    try {
      const start = await records.readStart()
      if (start?.turn === turn) {
        // The runner may have stopped between writing the record and showing its card.
        const { value: latest } = await records.all().next()
        if (latest?.entry.turn === turn) await records.remove(latest.entry.item)
        if (start.hadImage) await binding.image.refresh()
        await this.#record(start, undefined)
      } else if (wasInterrupted) {
        this.#giveUp(turn, 'The runner stopped before it had saved how things stood at the start.')
      }
    } catch (error) {
      this.#giveUp(turn, messageOf(error))
    }
  }

  async #record(start: TurnStart, tracker: TurnTracker | undefined): Promise<void> {
    const { topic, records } = this.#parts
    const { recorder } = topic
    const { turn } = start
    try {
      const { work, diffs, counts } = await this.#findWork(start, tracker)
      const remark = remarkOn(work)
      if (this.#stopped) return
      if (diffs.length > 0 || remark) {
        const fitted = fitDetails({ output: diffs }, recorder).content
        const [content, files] = [
          fitted.slice(0, counts.definitions),
          fitted.slice(counts.definitions),
        ]
        const entry = {
          ...recorder.position(),
          turn,
          content,
          files,
          counts,
          remark,
          undone: false,
        }
        await records.write({ entry, work })
        recorder.write({ kind: 'changes', ...entry })
        await records.prune(start).catch(() => {})
      }
      recorder.setLocal(ACCOUNTED, turn)
    } catch (error) {
      this.#giveUp(turn, messageOf(error))
    }
  }

  async #findWork(start: TurnStart, tracker: TurnTracker | undefined): Promise<TurnWork> {
    const { topic, binding, folder, forFolder, records } = this.#parts
    const { dir } = start.folder
    await topic.directory()
    const sync = await folder().catch(() => forFolder(start.srcDir))
    const { srcDir } = sync
    const place = this.#placeOf(dir, start.srcDir)
    const files = await withHeaders(dir, await changesSince(place, start.folder))
    const names = [
      ...files.flatMap(({ path }) => packageOf(dir, srcDir, path) ?? []),
      ...(start.image?.packages.map(([name]) => name) ?? []),
      ...(tracker?.touchedPackages ?? []),
    ]
    const after =
      start.image && (await readImageAtEnd(this.#parts, sync, names, tracker?.imageAtStart))
    // What a restart takes away is not the turn's doing.
    const image =
      start.image && after && after.launch === start.image.launch
        ? {
            before: tracker?.imageAtStart ?? (await loadPackages(start.image, records.copies)),
            after,
          }
        : undefined
    const unreadPackages = new Map<string, Snapshot | undefined>()
    for (const [name, now] of image?.after.packages ?? []) {
      if (!isChanged(image?.before.get(name), now)) continue
      if (after?.pairs.some((pair) => pair.name === name)) continue
      const all = await filesAtStart(place, start.folder, join(srcDir, folderNameOf(srcDir, name)))
      const code = (await withHeaders(dir, all)).filter(({ path }) => packageOf(dir, srcDir, path))
      unreadPackages.set(name, spanOf(code)?.before)
    }
    const mayHaveActed = !tracker || tracker.usedTools || tracker.touchedPackages.size > 0
    const imageUnread = !image && mayHaveActed && (start.hadImage || binding.find() !== undefined)
    return findWork({
      topicId: topic.id,
      start,
      srcDir,
      files,
      unreadPackages,
      image,
      imageUnread,
      tracker,
    })
  }

  #giveUp(turn: string, reason: string): void {
    const { recorder } = this.#parts.topic
    const { item, at } = recorder.position()
    recorder.write({
      kind: 'changes',
      item,
      at,
      turn,
      content: [],
      undone: false,
      cannotUndo: reason,
    })
    recorder.setLocal(UNRECORDED, { item, reason })
    recorder.setLocal(ACCOUNTED, turn)
  }

  #stopTracking(): void {
    this.#tracker?.stop()
    if (this.#tracker) this.#parts.writers.delete(this.#tracker.writer)
    this.#tracker = undefined
  }

  #placeOf(dir: string, srcDir: string): ProjectDirs {
    return { dir, srcDir, home: this.#parts.home, copies: this.#parts.records.copies }
  }
}

function remarkOn(work: Work): string | undefined {
  const questions = questionsOf(work)
  const namesOf = (stay: boolean): string =>
    listNames(questions.flatMap(({ kind, name }) => ((kind === 'stays') === stay ? name : [])))
  const [doubted, staying] = [namesOf(false), namesOf(true)]
  const remarks = [
    doubted && `Someone else may have changed ${doubted}, so an undo will ask.`,
    staying && `An undo cannot put back ${staying}.`,
    work.imageUnread && 'The image could not be read, so what changed there is not listed.',
  ]
  return remarks.filter(Boolean).join(' ') || undefined
}
