import { isDeepStrictEqual } from 'node:util'
import type { EntryOf, Segment } from '../../shared/protocol/entries.ts'
import type { PlanStep } from '../../shared/protocol/head.ts'
import type { Clock } from '../../shared/support/clock.ts'
import { excerpt } from '../../shared/support/text.ts'
import type { ToolCall } from '../agents/types.ts'
import { type Details, type FullDetails, fitDetails } from './bodies.ts'
import type { Channel } from './channel/channel.ts'
import { OpenTools, SAVE_START_MS } from './open-tools.ts'
import { TextStream } from './text-stream.ts'

const TITLE_CHARS = 500
const MAX_PLAN_STEPS = 100

/** Turns what an agent says and does into entries. */
export class TranscriptWriter {
  readonly #channel: Channel
  readonly #clock: Clock
  readonly #tools = new Map<string, Pick<EntryOf<'tool'>, 'item' | 'at' | 'outlives'>>()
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

  /** Forgets the calls of earlier turns, but for those that may still go on. */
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

  endText(): void {
    this.#text?.end()
    this.#text = undefined
  }

  /** Notes that `call` waits for as long as `answer` takes. */
  awaiting<T>(call: ToolCall, answer: Promise<T>): Promise<T> {
    this.#awaiting.set(call.id, call)
    return answer.finally(() => this.#awaiting.delete(call.id))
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
    const { id, title, category, status, input, output, evaluation } = call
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
