import { type Clock, Timer } from '../../../shared/support/clock.ts'
import type { PlainBatch } from '../journal/records.ts'

const HOLD_MS = 30_000
const HOLD_CHARS = 256 * 1024

/**
 * Journaled batches that are about to be sent. While no device shows a topic, those in the middle of
 * a turn wait for each other, because the relay saves all that comes together in one row.
 */
export class HeldBatches {
  readonly #timer: Timer
  readonly #onDue: () => void
  #batches: PlainBatch[] = []
  #chars = 0
  #isDue = false

  constructor(clock: Clock, onDue: () => void) {
    this.#timer = new Timer(clock)
    this.#onDue = onDue
  }

  get count(): number {
    return this.#batches.length
  }

  get isDue(): boolean {
    return this.#isDue
  }

  /** Add nothing while `isDue`: only the last of the batches may be one that cannot wait. */
  add(batch: PlainBatch, mayWait: boolean): void {
    this.#batches.push(batch)
    this.#isDue = !mayWait || !isRoutine(batch)
    if (this.#isDue) return
    this.#chars += JSON.stringify(batch).length
    this.#isDue = this.#chars >= HOLD_CHARS
    this.#timer.startIfIdle(HOLD_MS, () => this.release())
  }

  /** Ends the wait of those that are held now. */
  release(): void {
    this.#isDue = this.#batches.length > 0
    if (this.#isDue) this.#onDue()
  }

  takeAll(): PlainBatch[] {
    this.#timer.stop()
    this.#chars = 0
    this.#isDue = false
    return this.#batches.splice(0)
  }
}

/** Whether the batch leaves the topic list, the notifications and the queue as they are. */
function isRoutine({ head, settled, alerts }: PlainBatch): boolean {
  return !('card' in head) && settled.length === 0 && !alerts
}
