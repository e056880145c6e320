export type CancelTimer = () => void

/** Time, handed in so that tests can run a day in a millisecond. */
export interface Clock {
  now(): number
  after(ms: number, task: () => void): CancelTimer
}

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, task) {
    // Past this bound setTimeout overflows and fires at once.
    const timer = setTimeout(task, Math.min(ms, LONGEST_TIMEOUT_MS))
    return () => clearTimeout(timer)
  },
}

/** One pending task at most. */
export class Timer {
  readonly #clock: Clock
  #cancel: CancelTimer | undefined

  constructor(clock: Clock) {
    this.#clock = clock
  }

  get isPending(): boolean {
    return this.#cancel !== undefined
  }

  restart(ms: number, task: () => void): void {
    this.stop()
    this.#cancel = this.#clock.after(ms, () => {
      this.#cancel = undefined
      task()
    })
  }

  startIfIdle(ms: number, task: () => void): void {
    if (!this.#cancel) this.restart(ms, task)
  }

  stop(): void {
    this.#cancel?.()
    this.#cancel = undefined
  }
}
