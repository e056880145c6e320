import * as z from 'zod/mini'
import type { Usage } from '../../../shared/protocol/session.ts'
import { type Clock, Timer } from '../../../shared/support/clock.ts'
import type { Recorder } from '../channel/recorder.ts'

/** Agents report after every call of the model, and each change of the head costs a row. */
const GATHER_MS = 30_000
/** Within this time another row is usually written, and the change shares it. */
const SAVE_WITHIN_MS = 10_000
const REPORTED_COST = 'reportedCost'

/** Adds up what a topic's agent reports, across its restarts. */
export class UsageMeter {
  readonly #recorder: Recorder
  readonly #timer: Timer
  #unsaved: Usage | undefined
  #reportedCost: number

  constructor(recorder: Recorder, clock: Clock) {
    this.#recorder = recorder
    this.#timer = new Timer(clock)
    this.#reportedCost = recorder.local(REPORTED_COST, z.number()) ?? 0
  }

  add({ used, capacity, inputTokens, outputTokens, cost }: Usage): void {
    const total = { ...(this.#unsaved ?? this.#recorder.head.usage) }
    if (used !== undefined) Object.assign(total, { used, capacity })
    if (inputTokens !== undefined) total.inputTokens = (total.inputTokens ?? 0) + inputTokens
    if (outputTokens !== undefined) total.outputTokens = (total.outputTokens ?? 0) + outputTokens
    if (cost) {
      // A running total, which falls only when the agent has begun to count again.
      const counted = cost.amount < this.#reportedCost ? 0 : this.#reportedCost
      const earlier = total.cost?.currency === cost.currency ? total.cost.amount - counted : 0
      total.cost = { ...cost, amount: earlier + cost.amount }
      this.#reportedCost = cost.amount
    }
    this.#unsaved = total
    this.#timer.startIfIdle(GATHER_MS, () => this.save(SAVE_WITHIN_MS))
  }

  save(withinMs?: number): void {
    this.#timer.stop()
    if (!this.#unsaved) return
    this.#recorder.setHead({ usage: this.#unsaved }, withinMs)
    this.#recorder.setLocal(REPORTED_COST, this.#reportedCost, withinMs)
    this.#unsaved = undefined
  }

  /** The agent has a new session, whose running total starts from nothing. */
  newSession(): void {
    this.#reportedCost = 0
  }

  clear(): void {
    this.newSession()
    this.#unsaved = this.#recorder.head.usage && {}
    this.save()
  }
}
