import type { Clock } from '../../shared/support/clock.ts'

/** Time that passes only when a test says so. */
export class FakeClock implements Clock {
  #now = 1_000_000
  #timers: { due: number; task: () => void }[] = []

  now() {
    return this.#now
  }

  after(ms: number, task: () => void) {
    const timer = { due: this.#now + ms, task }
    this.#timers.push(timer)
    return () => {
      this.#timers = this.#timers.filter((each) => each !== timer)
    }
  }

  /** Runs the timers that fall due, letting promises settle after each. */
  async advance(ms: number) {
    const end = this.#now + ms
    for (;;) {
      await new Promise(setImmediate)
      const [next] = this.#timers.filter(({ due }) => due <= end).sort((a, b) => a.due - b.due)
      if (!next) break
      this.#timers = this.#timers.filter((each) => each !== next)
      this.#now = next.due
      next.task()
    }
    this.#now = end
  }
}
