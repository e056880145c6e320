import type { Timeline } from './timeline.ts'

/**
 * One process, from its start to its death. Code that was running when it died runs on to its next
 * wait, but nothing that it does reaches the world.
 */
export class Life {
  readonly name: string
  alive = true
  readonly #timeline: Timeline
  readonly #mourners: (() => void)[] = []
  #stepsLeft = Infinity

  constructor(timeline: Timeline, name: string) {
    this.#timeline = timeline
    this.name = name
  }

  after(ms: number, task: () => void) {
    return this.#timeline.after(ms, () => this.alive && task())
  }

  sleep(ms: number) {
    return new Promise<void>((resolve) => this.after(ms, resolve))
  }

  /** Has it die just before one of its next effects on the world. */
  doom(steps: number) {
    this.#stepsLeft = steps
  }

  /** Call before each effect, which happens only if this returns true. */
  step(dying?: () => void) {
    if (this.alive && this.#timeline.stormy && this.#stepsLeft-- <= 0) {
      dying?.()
      this.end()
    }
    return this.alive
  }

  onDeath(mourner: () => void) {
    this.#mourners.push(mourner)
  }

  end() {
    if (!this.alive) return
    this.alive = false
    for (const mourner of this.#mourners) mourner()
  }
}
