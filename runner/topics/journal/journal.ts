import type * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { fromUtf8, toUtf8 } from '../../../shared/support/bytes.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { linesOf, type Span } from './lines.ts'
import { JOURNAL_VERSION, JournalSnapshot, JournalStep, type PlainBatch } from './records.ts'
import { deleteJournal } from './tombstones.ts'
import type { Volume } from './volume.ts'

/**
 * One topic's memory on disk: its latest state, the commands that it has taken, and the batches
 * that the relay has not acknowledged. Those batches stay on disk only, however many there are.
 */
export class Journal {
  readonly #volume: Volume
  readonly #name: string
  readonly #head: Record<string, unknown> = {}
  readonly #local: Record<string, unknown> = {}
  readonly #taken = new Set<string>()
  #lastItem = 0
  #acknowledged = 0
  /** Where the file's batches are. The first `#delivered` of them are acknowledged. */
  #batches: Span[] = []
  #delivered = 0
  /** Batches past this one have never left the machine. */
  #lastSent = 0
  #size = 0
  #isInherited: boolean
  /** Whether this process has flushed all that is in the file. */
  #isFlushed = false
  #snapshotSize = 0

  /** Throws a Problem, and leaves the file as it is, if it is damaged or from a newer version. */
  constructor(volume: Volume, name: string) {
    this.#volume = volume
    this.#name = name
    let number = 0
    for (const { offset, length, bytes } of linesOf(volume, name)) {
      if (++number === 1) this.#restore(bytes)
      else this.#apply(this.#parse(JournalStep, bytes, `line ${number}`), { offset, length })
      this.#size = offset + length
    }
    // The first line is written whole or not at all, so no crash leaves a file without one.
    if (number === 0 && volume.names().includes(name)) throw this.#damaged('line 1')
    this.#lastSent = this.lastSeq
    this.#isInherited = this.lastSeq > this.#acknowledged
  }

  get path(): string {
    return this.#volume.pathOf?.(this.#name) ?? this.#name
  }

  get head(): Readonly<Record<string, unknown>> {
    return this.#head
  }

  get local(): Readonly<Record<string, unknown>> {
    return this.#local
  }

  get lastItem(): number {
    return this.#lastItem
  }

  get acknowledged(): number {
    return this.#acknowledged
  }

  get lastSeq(): number {
    return this.#acknowledged + this.#batches.length - this.#delivered
  }

  /** How many bytes of steps `compact` would fold into the snapshot, at most. */
  get slack(): number {
    return this.#size - this.#snapshotSize
  }

  hasTaken(command: string): boolean {
    return this.#taken.has(command)
  }

  /** Survives the process's death once it returns; with `durable`, a loss of power too. */
  append(step: JournalStep, durable: boolean): void {
    if (this.#isFlushed && Object.keys(step).length === 0) return
    if (this.#size === 0) this.compact()
    const bytes = toLine(step)
    this.#isFlushed = false
    this.#volume.append(this.#name, this.#size, bytes, durable)
    this.#isFlushed = durable
    this.#apply(step, { offset: this.#size, length: bytes.length })
    this.#size += bytes.length
  }

  /** Reads an unacknowledged batch back, in order to send it. */
  takeForSending(seq: number): PlainBatch {
    const span =
      seq > this.#acknowledged && this.#batches[this.#delivered + seq - this.#acknowledged - 1]
    const batch = span && this.#parse(JournalStep, this.#read(span), `byte ${span.offset}`).batch
    if (!batch) throw new RangeError(`Batch ${seq} is not pending`)
    this.#lastSent = Math.max(this.#lastSent, seq)
    return batch
  }

  acknowledge(seq: number): void {
    const count = Math.min(seq, this.#lastSent, this.lastSeq) - this.#acknowledged
    if (count <= 0) return
    this.#acknowledged += count
    this.#delivered += count
  }

  /**
   * Accepts the relay's last sequence number. Returns false if that number does not agree with
   * this journal, because one of the two lost writes or came from a backup. What is pending is then
   * renumbered to follow the relay's log, so that it is neither dropped as a repeat nor refused.
   */
  resumeAt(relaySeq: number): boolean {
    this.#flushInherited()
    this.acknowledge(relaySeq)
    if (this.#acknowledged === relaySeq) return true
    this.#rewrite(relaySeq)
    this.#lastSent = relaySeq
    return false
  }

  /** Rewrites the file without the batches that the relay has. */
  compact(): void {
    this.#rewrite(this.#acknowledged)
  }

  remove(): void {
    deleteJournal(this.#volume, this.#name)
  }

  get #pending(): Span[] {
    return this.#batches.slice(this.#delivered)
  }

  /** The process before may have died between writing a batch and flushing it. */
  #flushInherited(): void {
    if (this.#isInherited) this.#volume.append(this.#name, this.#size, new Uint8Array(), true)
    this.#isInherited = false
  }

  #rewrite(acknowledged: number): void {
    const state = { head: this.#head, local: this.#local, lastItem: this.#lastItem }
    const snapshot = { version: JOURNAL_VERSION, acknowledged, taken: [...this.#taken], ...state }
    const first = toLine(snapshot satisfies JournalSnapshot)
    // A pending step's local state may be older than the snapshot's, so the latest goes last again.
    const last = this.#pending.length > 0 ? [toLine({ local: this.#local })] : []
    this.#isFlushed = false
    this.#volume.replace(this.#name, this.#chunks(first, last))
    this.#acknowledged = acknowledged
    this.#size = this.#snapshotSize = first.length
    this.#batches = this.#pending.map(({ length }) => {
      this.#size += length
      return { offset: this.#size - length, length }
    })
    this.#delivered = 0
    this.#size += last[0]?.length ?? 0
  }

  *#chunks(first: Uint8Array, last: Uint8Array[]): Generator<Uint8Array> {
    yield first
    for (const span of this.#pending) yield this.#read(span)
    yield* last
  }

  #restore(bytes: Uint8Array): void {
    const version = JournalSnapshot.shape.version.safeParse(
      Object(parseJson(fromUtf8(bytes))).version,
    )
    if ((version.data ?? 0) > JOURNAL_VERSION) {
      const message = `A newer pharo-relay wrote the journal ${this.path}. Update to open it.`
      throw new Problem('version', message)
    }
    const { acknowledged, head, ...step } = this.#parse(JournalSnapshot, bytes, 'line 1')
    this.#acknowledged = acknowledged
    this.#snapshotSize = bytes.length
    Object.assign(this.#head, head)
    this.#apply(step, { offset: 0, length: bytes.length })
  }

  #apply({ batch, taken = [], local, lastItem = 0 }: JournalStep, span: Span): void {
    if (batch) this.#batches.push(span)
    Object.assign(this.#head, batch?.head)
    Object.assign(this.#local, local)
    for (const id of taken) this.#taken.add(id)
    this.#lastItem = Math.max(this.#lastItem, lastItem)
  }

  #read({ offset, length }: Span): Uint8Array {
    return this.#volume.read(this.#name, offset, length)
  }

  #parse<T>(schema: z.ZodMiniType<T>, bytes: Uint8Array, where: string): T {
    const parsed = schema.safeParse(parseJson(fromUtf8(bytes)))
    if (parsed.success) return parsed.data
    throw this.#damaged(where)
  }

  #damaged(where: string): Problem {
    const remedy =
      'Repair it or put back a copy, and restart the runner. Or export the topic and delete it.'
    return new Problem('invalid', `The journal ${this.path} is damaged at ${where}. ${remedy}`)
  }
}

function toLine(value: object): Uint8Array {
  return toUtf8(`${JSON.stringify(value)}\n`)
}
