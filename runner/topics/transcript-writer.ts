import { isDeepStrictEqual } from 'node:util'
import type { EntryOf, Segment } from '../../shared/protocol/entries.ts'
import type { PlanStep } from '../../shared/protocol/head.ts'
import { type Clock, Timer } from '../../shared/support/clock.ts'
import { excerpt, headOf } from '../../shared/support/text.ts'
import type { ToolCall } from '../agents/types.ts'
import { type Details, type FullDetails, fitDetails } from './bodies.ts'
import type { Channel } from './channel/channel.ts'

const TITLE_CHARS = 500
const MAX_PLAN_STEPS = 100

/** Under two frames at 60 Hz. Most of the relay's requests are deltas: see docs/performance.md. */
const LIVE_GAP_MS = 30
/** A thought is folded away until somebody opens it. */
const THOUGHT_GAP_MS = 100
const SAVE_AFTER_QUIET_MS = 800
const SAVE_EVERY_MS = 4_000
const SEGMENT_CHARS = 16 * 1024

/** A tool call that ends within this time is shown only once. Others update at most this often. */
const LIVE_AFTER_MS = 50
/** Most tool calls end within this time, and so are saved in one row. */
const SAVE_START_MS = 2_000
const SAVE_PROGRESS_MS = 10_000

/** Turns what an agent says and does into entries. */
export class TranscriptWriter {
  readonly #channel: Channel
  readonly #clock: Clock
  readonly #tools = new Map<
    string,
    Pick<EntryOf<'tool'>, 'item' | 'at' | 'outlives' | 'approval'>
  >()
  /** The calls that wait for an approval, in their latest state. */
  readonly #awaiting = new Map<string, ToolCall>()
  readonly #openTools: OpenTools
  /** Agents repeat a finished call's output, which must not be stored twice. */
  #lastStored: { full: FullDetails; fitted: Details } | undefined
  #text: TextStream | undefined

  constructor(channel: Channel, clock: Clock) {
    this.#channel = channel
    this.#clock = clock
    this.#openTools = new OpenTools(channel, clock)
  }

  /** Forgets the tool calls of earlier turns, except those that may still be running. */
  startTurn(): void {
    this.endText()
    for (const [id, { outlives }] of this.#tools) {
      if (outlives === undefined && !this.#awaiting.has(id)) this.#tools.delete(id)
    }
    this.#lastStored = undefined
  }

  text(kind: Segment['kind'], text: string): void {
    if (this.#text?.kind !== kind) {
      if (text.trim() === '') return
      this.endText()
      this.#text = new TextStream(kind, this.#channel, this.#clock)
    }
    this.#text.append(text)
  }

  /** Saves the open message as far as it has come. */
  saveText(): void {
    this.#text?.saveUnsaved()
  }

  endText(): void {
    this.#text?.end()
    this.#text = undefined
  }

  /** Marks `call` as waiting for an approval until `answer` settles, and gives its state by then. */
  async awaiting<T>(call: ToolCall, answer: Promise<T>): Promise<[T, ToolCall]> {
    this.#awaiting.set(call.id, call)
    try {
      return [await answer, this.#awaiting.get(call.id) ?? call]
    } finally {
      this.#awaiting.delete(call.id)
    }
  }

  /** Says in the row of `call` how its approval was answered. */
  answered(call: ToolCall, answer: string): void {
    const position = this.#tools.get(call.id)
    if (!position) return
    this.#tools.set(call.id, { ...position, approval: excerpt(answer, TITLE_CHARS) })
    this.tool(call)
  }

  /** Keeps a turn's end from closing the calls that wait for an approval. */
  carryPast(turnEnd: number): void {
    for (const call of this.#awaiting.values()) {
      const position = this.#tools.get(call.id)
      if (!position) continue
      this.#tools.set(call.id, { ...position, outlives: turnEnd })
      this.tool(call)
    }
  }

  tool(call: ToolCall): void {
    const { id, title, category, status, input, output, evaluation, ranTests } = call
    if (this.#awaiting.has(id)) this.#awaiting.set(id, call)
    const { recorder } = this.#channel
    const isNew = !this.#tools.has(id)
    if (isNew) {
      this.#text?.endWithin(SAVE_START_MS)
      this.#text = undefined
    }
    const position = this.#tools.get(id) ?? recorder.position()
    this.#tools.set(id, position)
    const growing = status === 'pending' || status === 'running'
    const entry: EntryOf<'tool'> = {
      kind: 'tool',
      ...position,
      title: excerpt(title, TITLE_CHARS),
      category: excerpt(category, TITLE_CHARS),
      status,
      ...(evaluation && { evaluation }),
      ...(ranTests && { ranTests }),
      ...(growing ? fitDetails({ input, output }) : this.#store({ input, output })),
    }
    if (growing) this.#openTools.update(entry, isNew)
    else {
      this.#openTools.finished(entry.item)
      recorder.write(entry)
    }
    recorder.flushIfFull()
  }

  plan(steps: readonly PlanStep[]): void {
    const plan = steps
      .slice(0, MAX_PLAN_STEPS)
      .map(({ text, status }) => ({ text: excerpt(text, TITLE_CHARS), status }))
    this.#channel.recorder.setHead({ plan })
  }

  #store(full: FullDetails): Details {
    if (!this.#lastStored || !isDeepStrictEqual(this.#lastStored.full, full)) {
      this.#lastStored = { full, fitted: fitDetails(full, this.#channel.recorder) }
    }
    return this.#lastStored.fitted
  }
}

/** One message as it streams: every few milliseconds to viewers, every few seconds to the log. */
class TextStream {
  readonly kind: Segment['kind']
  readonly #channel: Channel
  readonly #position: { item: number; at: number }
  readonly #liveGap: Timer
  readonly #quiet: Timer
  readonly #overdue: Timer
  #isThrottled = false
  #unsent = { offset: 0, text: '' }
  #unsaved = { offset: 0, text: '' }

  constructor(kind: Segment['kind'], channel: Channel, clock: Clock) {
    this.kind = kind
    this.#channel = channel
    this.#position = channel.recorder.position()
    this.#liveGap = new Timer(clock)
    this.#quiet = new Timer(clock)
    this.#overdue = new Timer(clock)
  }

  append(text: string): void {
    this.#unsent.text += text
    this.#unsaved.text += text
    if (this.#unsaved.text.length >= SEGMENT_CHARS) this.#save()
    else {
      this.#quiet.restart(SAVE_AFTER_QUIET_MS, () => this.#save())
      this.#overdue.startIfIdle(SAVE_EVERY_MS, () => this.#save())
    }
    if (!this.#isThrottled) this.#sendLive()
  }

  saveUnsaved(): void {
    if (this.#unsaved.text !== '') this.#save()
  }

  end(): void {
    this.#sendLive()
    this.#liveGap.stop()
    this.#save(true)
  }

  /** Tells viewers of the end at once. The last segment may wait `ms`, to share a row with others. */
  endWithin(ms: number): void {
    this.#liveGap.stop()
    const { offset, text } = this.#unsent
    // Viewers must not take the message for finished before they have what came before it.
    if (text.length < SEGMENT_CHARS && !this.#channel.recorder.isGathering) {
      this.#channel.sendLive({ ...this.#segment(offset, text), end: true })
      this.#save(true, ms)
    } else {
      this.end()
    }
  }

  #sendLive(): void {
    const { offset, text } = this.#unsent
    this.#isThrottled = text !== ''
    if (!this.#isThrottled) return
    this.#unsent = { offset: offset + text.length, text: '' }
    // Anything longer has just been saved, and reaches viewers through the log.
    if (text.length < SEGMENT_CHARS) this.#channel.sendLive(this.#segment(offset, text))
    const gapMs = this.kind === 'thought' ? THOUGHT_GAP_MS : LIVE_GAP_MS
    this.#liveGap.restart(gapMs, () => this.#sendLive())
  }

  #save(end = false, withinMs?: number): void {
    const { recorder } = this.#channel
    this.#quiet.stop()
    this.#overdue.stop()
    do {
      const { offset, text } = this.#unsaved
      const piece = headOf(text, SEGMENT_CHARS)
      this.#unsaved = { offset: offset + piece.length, text: text.slice(piece.length) }
      const isLast = end && this.#unsaved.text === ''
      recorder.write({ ...this.#segment(offset, piece), end: isLast || undefined }, withinMs)
      recorder.flushIfFull()
    } while (this.#unsaved.text !== '')
  }

  #segment(offset: number, text: string): Segment {
    return { kind: this.kind, ...this.#position, offset, text }
  }
}

/** Tool calls that have not finished. Like text, they are sent live often and saved rarely. */
class OpenTools {
  readonly #channel: Channel
  readonly #timer: Timer
  readonly #unsent = new Map<number, EntryOf<'tool'>>()

  constructor(channel: Channel, clock: Clock) {
    this.#channel = channel
    this.#timer = new Timer(clock)
  }

  update(entry: EntryOf<'tool'>, isNew: boolean): void {
    this.#channel.recorder.write(entry, isNew ? SAVE_START_MS : SAVE_PROGRESS_MS)
    this.#unsent.set(entry.item, entry)
    this.#timer.startIfIdle(LIVE_AFTER_MS, () => this.#sendLive())
  }

  finished(item: number): void {
    this.#unsent.delete(item)
  }

  #sendLive(): void {
    for (const entry of this.#unsent.values()) this.#channel.sendLive(entry)
    this.#unsent.clear()
  }
}
