import { type ReadonlySignal, signal } from '@preact/signals-core'
import type * as z from 'zod/mini'
import { MAX_BLOB_BYTES, splitIntoParts } from '../../../shared/client/topic/blobs.ts'
import { newId } from '../../../shared/crypto/secrets.ts'
import type { Outcome } from '../../../shared/protocol/commands.ts'
import type { BlobRef } from '../../../shared/protocol/content.ts'
import type { Entry } from '../../../shared/protocol/entries.ts'
import type { Head } from '../../../shared/protocol/head.ts'
import { isProblem, messageOf } from '../../../shared/protocol/problem.ts'
import { PlainAlerts } from '../../../shared/protocol/push.ts'
import { type Bytes, toBase64 } from '../../../shared/support/bytes.ts'
import { type Clock, Timer } from '../../../shared/support/clock.ts'
import { type Deferred, deferred } from '../../../shared/support/deferred.ts'
import { until } from '../../../shared/support/until.ts'
import { isSegment } from '../../../shared/transcript/items.ts'
import type { Journal } from '../journal/journal.ts'
import type { JournalStep, PlainBatch } from '../journal/records.ts'

/** Changes that nobody is waiting for are collected this long, so that a burst costs one row. */
const GATHER_MS = 40
/** After a commit, sealing and sending wait this long, so that the waiting agent is served first. */
const HEAD_START_MS = 8
/** A device decrypts a whole row at a time, so larger rows would make a topic slower to open. */
const BATCH_CHARS = 32 * 1024
const DISK_RETRY_MS = 2_000
const UNWRITTEN_CHARS = 8 * 1024 * 1024
/** More items than a runner shows live between two writes of its journal. */
const UNJOURNALED_ITEMS = 10_000
/** A tool call is marked as the newest item about this often, which is enough for every page. */
const ENTRIES_PER_MARK = 32
const ALERTS_KEY = 'alerts'

interface RecorderEvents {
  journaled(): void
  recorded(entry: Entry): void
  report(message: string): void
}

/** Where a topic writes all that it does. Changes made together reach disk and relay together. */
export class Recorder {
  readonly #journal: Journal
  readonly #clock: Clock
  readonly #events: RecorderEvents
  readonly #timer: Timer
  readonly #headStart: Timer
  /**
   * A timer for each longer delay that writers allow. Any earlier flush takes their changes along.
   */
  readonly #deadlines = new Map<number, Timer>()
  #pending = new PendingStep()
  /** Steps that are complete, oldest first. There are several only while the disk refuses writes. */
  readonly #unwritten: PendingStep[] = []
  #durability: Deferred<void> | undefined
  readonly #trouble = signal<string | undefined>(undefined)
  #stopped = false
  #head: Head
  #local: Record<string, unknown>
  #alerts: PlainAlerts
  #lastItem: number
  #entriesSinceMark = 0

  /** The error, while the journal cannot be written. Nothing reaches the relay meanwhile. */
  readonly trouble: ReadonlySignal<string | undefined> = this.#trouble

  constructor(journal: Journal, clock: Clock, events: RecorderEvents) {
    this.#journal = journal
    this.#clock = clock
    this.#events = events
    this.#timer = new Timer(clock)
    this.#headStart = new Timer(clock)
    this.#head = { ...journal.head }
    this.#local = { ...journal.local }
    this.#alerts = this.local(ALERTS_KEY, PlainAlerts) ?? { standing: [], answered: [] }
    // Devices may have seen item ids that the journal lacks, and none may be used again. The margin
    // covers a crash, and the clock covers a home that was restored from an older copy.
    this.#lastItem = Math.max(journal.lastItem + UNJOURNALED_ITEMS, clock.now())
  }

  get head(): Head {
    return this.#head
  }

  /** The id and the time for a new item. */
  position(): { item: number; at: number } {
    return { item: ++this.#lastItem, at: this.#clock.now() }
  }

  /** For a log that starts with another topic's items. */
  continueAfter(item: number): void {
    this.#lastItem = Math.max(this.#lastItem, item)
  }

  /** Whether something that viewers have not seen is about to be written. */
  get isGathering(): boolean {
    return this.#timer.isPending
  }

  write(entry: Entry, withinMs?: number): void {
    this.#changing(withinMs).addEntry(this.#marked(entry))
    this.#events.recorded(entry)
  }

  setHead(pieces: Head, withinMs?: number): void {
    this.#head = { ...this.#head, ...pieces }
    Object.assign(this.#changing(withinMs).head, pieces)
  }

  get alerts(): PlainAlerts {
    return this.#alerts
  }

  setAlerts(alerts: PlainAlerts): void {
    this.#alerts = alerts
    this.setLocal(ALERTS_KEY, alerts)
    this.#changing().alerts = alerts
  }

  /** A piece of state that is journaled and never sent. */
  local<T>(key: string, schema: z.ZodMiniType<T>): T | undefined {
    return schema.safeParse(this.#local[key]).data
  }

  setLocal(key: string, value: unknown, withinMs?: number): void {
    // JSON has no undefined, and a key left out would keep its old value.
    this.#local[key] = value ?? null
    this.#changing(withinMs).local[key] = value ?? null
  }

  take(command: string): void {
    this.#changing().taken.push(command)
  }

  hasTaken(command: string): boolean {
    const steps = [...this.#unwritten, this.#pending]
    return this.#journal.hasTaken(command) || steps.some(({ taken }) => taken.includes(command))
  }

  settle(command: string, outcome: Outcome): void {
    this.#changing().settle(command, outcome)
  }

  /** Stores the first `MAX_BLOB_BYTES` of `bytes`. The parts reach the relay before what follows. */
  storeBlob(bytes: Bytes, blob: string = newId()): BlobRef {
    const kept = bytes.subarray(0, MAX_BLOB_BYTES)
    const parts = splitIntoParts(kept)
    for (const [index, part] of parts.entries()) {
      this.#changing().addPart({ blob, index, base64: toBase64(part) })
      this.flushIfFull()
    }
    return { id: blob, parts: parts.length, bytes: kept.length }
  }

  /** Journals and sends what has changed, now. */
  flush(): void {
    if (this.#stopped) return
    this.#journalPending()
    this.#events.journaled()
  }

  /** For writers of a lot of data. Call it only between changes that may go in separate steps. */
  flushIfFull(): void {
    if (this.#pending.chars >= BATCH_CHARS) this.flush()
  }

  /** Back-pressure for writers. Resolves at once, unless too much is waiting for the disk. */
  async room(): Promise<void> {
    const waiting = this.#unwritten.reduce((sum, { chars }) => sum + chars, 0)
    if (waiting > UNWRITTEN_CHARS) await until(() => this.#trouble.value === undefined)
  }

  /** Journals, and resolves once a loss of power could not undo it. A full disk makes it wait. */
  commit(): Promise<void> {
    this.#durability ??= deferred()
    const { promise } = this.#durability
    if (this.#stopped) return promise
    this.#journalPending()
    this.#headStart.restart(HEAD_START_MS, () => this.#events.journaled())
    return promise
  }

  /** Later changes are dropped: the topic was deleted, or the runner is leaving. */
  stop(): void {
    this.#stopped = true
    this.#stopTimers()
    this.#durability?.reject(new Error('The topic was closed.'))
  }

  /** The marks let a reader of a long turn's end stop without paging back to its prompt. */
  #marked(entry: Entry): Entry {
    const isDue = ++this.#entriesSinceMark >= ENTRIES_PER_MARK
    if (!isDue || entry.kind !== 'tool' || entry.item !== this.#lastItem) return entry
    this.#entriesSinceMark = 0
    return { ...entry, newest: true }
  }

  #journalPending(): void {
    this.#stopTimers()
    this.#unwritten.push(this.#pending)
    this.#pending = new PendingStep()
    try {
      this.#writeOut()
      this.#trouble.value = undefined
    } catch (error) {
      this.#reportWriteError(error)
      this.#timer.restart(DISK_RETRY_MS, () => this.flush())
    }
  }

  #reportWriteError(error: unknown): void {
    // A conflict is not a disk error: another runner has taken over the home, and this one is
    // stopping.
    if (this.#trouble.peek() || isProblem(error, 'conflict')) return
    const cause = `Cannot write the journal ${this.#journal.path} (${messageOf(error)}).`
    const message = `${cause} Check the free space on its disk. The topic then goes on by itself.`
    this.#trouble.value = message
    this.#events.report(message)
  }

  #writeOut(): void {
    for (let next = this.#unwritten[0]; next; next = this.#unwritten[0]) {
      const isAwaited = this.#durability !== undefined && this.#unwritten.length === 1
      const step = next.toStep(this.#lastItem) ?? (isAwaited ? {} : undefined)
      // A power cut must not leave the relay with a batch that the journal has forgotten.
      if (step) this.#journal.append(step, isAwaited || step.batch !== undefined)
      this.#unwritten.shift()
    }
    this.#durability?.resolve()
    this.#durability = undefined
  }

  #changing(withinMs?: number): PendingStep {
    const timer = withinMs === undefined ? this.#timer : this.#deadline(withinMs)
    if (!this.#stopped) timer.startIfIdle(withinMs ?? GATHER_MS, () => this.flush())
    return this.#pending
  }

  #deadline(ms: number): Timer {
    const timer = this.#deadlines.get(ms) ?? new Timer(this.#clock)
    this.#deadlines.set(ms, timer)
    return timer
  }

  #stopTimers(): void {
    for (const timer of [this.#timer, this.#headStart, ...this.#deadlines.values()]) timer.stop()
  }
}

/** Changes that will become one step of the journal, and so one row at the relay. */
class PendingStep {
  /** An item that changes twice within one step is written once. */
  readonly #entries = new Map<string | number, { entry: Entry; chars: number }>()
  readonly #settled: PlainBatch['settled'] = []
  readonly #parts: PlainBatch['parts'] = []
  readonly head: Record<string, unknown> = {}
  readonly local: Record<string, unknown> = {}
  readonly taken: string[] = []
  alerts: PlainBatch['alerts']
  #chars = 0

  /** Roughly how long its batch would be. */
  get chars(): number {
    return this.#chars
  }

  addEntry(entry: Entry): void {
    const key = isSegment(entry) ? `${entry.item}@${entry.offset}` : entry.item
    const chars = JSON.stringify(entry).length
    this.#chars += chars - (this.#entries.get(key)?.chars ?? 0)
    this.#entries.set(key, { entry, chars })
  }

  addPart(part: PlainBatch['parts'][number]): void {
    this.#parts.push(part)
    this.#chars += part.base64.length
  }

  settle(id: string, outcome: Outcome): void {
    this.#settled.push({ id, outcome })
  }

  /** Undefined if nothing has changed. */
  toStep(lastItem: number): JournalStep | undefined {
    const { head, local, taken, alerts } = this
    const entries = Array.from(this.#entries.values(), ({ entry }) => entry)
    const batch = { entries, head, settled: this.#settled, parts: this.#parts }
    const isEmpty = (values: object): boolean => Object.keys(values).length === 0
    if (alerts || !Object.values(batch).every(isEmpty)) {
      return { batch: { ...batch, alerts }, local, taken, lastItem }
    }
    return isEmpty(local) && isEmpty(taken) ? undefined : { local, taken }
  }
}
