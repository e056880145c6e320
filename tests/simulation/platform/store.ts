import type { Store } from '../../../shared/client/platform/platform.ts'
import type { Life } from '../life.ts'
import type { Timeline } from '../timeline.ts'

/**
 * What a machine keeps between processes. A shared one is like IndexedDB: it serves all tabs in the
 * order in which they ask, and a tab announces a write only after it, so it may die in between.
 */
export class Storage {
  readonly values = new Map<string, string>()
  /** How much later than usual a tab hears of another's write. */
  lag = 0
  readonly #timeline: Timeline
  readonly #isShared: boolean
  readonly #watchers = new Map<(key: string) => void, Life>()
  readonly #locks = new Map<string, Promise<unknown>>()
  #freeAt = 0

  constructor(timeline: Timeline, isShared = false) {
    this.#timeline = timeline
    this.#isShared = isShared
  }

  open(life: Life, saved: (key: string) => void): Store {
    const { values } = this
    const get = (key: string) => values.get(key) && JSON.parse(values.get(key))
    const put = (key: string, value: unknown) => {
      values.set(key, JSON.stringify(value))
      saved(key)
      return value
    }
    const read = (value) =>
      this.#isShared ? this.#inTurn(life, 1, value) : Promise.resolve(value())
    const write = (key: string, change) =>
      this.#inTurn(life, this.#timeline.random.pause(10), () => {
        if (!life.step()) return undefined
        const result = change()
        if (this.#isShared && life.step()) this.#announce(key, life)
        return result
      })
    const shared = {
      update: (key, change) => write(key, () => get(key) && put(key, change(get(key)))),
      watch: (changed) => {
        this.#watchers.set(changed, life)
        return () => this.#watchers.delete(changed)
      },
      lock: (name, work) => {
        const death = new Promise<void>((resolve) => life.onDeath(resolve))
        const earlier = this.#locks.get(name) ?? Promise.resolve()
        const done = earlier.then(work)
        this.#locks.set(
          name,
          earlier.then(() => life.alive && Promise.race([done.catch(() => {}), death])),
        )
        return done
      },
    }
    return {
      get: (key) => read(() => get(key)),
      values: (prefix) =>
        read(() => [...values.keys()].filter((key) => key.startsWith(prefix)).map(get)),
      delete: (key) => write(key, () => values.delete(key)),
      set: (key, value) => write(key, () => put(key, value)),
      ...(this.#isShared && { shared }),
    }
  }

  #inTurn(life: Life, ms: number, work: () => unknown) {
    const { now } = this.#timeline
    this.#freeAt = Math.max(this.#freeAt, now) + ms
    return new Promise((resolve) =>
      life.after(this.#freeAt - now, () => {
        const result = work()
        if (life.alive) resolve(result)
      }),
    )
  }

  #announce(key: string, writer: Life) {
    for (const [changed, life] of this.#watchers) {
      if (life !== writer)
        life.after(this.lag + this.#timeline.random.pause(30), () => changed(key))
    }
  }
}
