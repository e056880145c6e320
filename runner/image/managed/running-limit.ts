import { deferred } from '../../../shared/support/deferred.ts'

/** An image, as the limit sees it. */
export interface Occupant {
  readonly name: string
  readonly throwaway: boolean
  /** When it was last used. Undefined if it may not be stopped now. */
  idleSince(): number | undefined
  /** Saves and stops it, unless it is used again first. */
  stopIfIdle(): Promise<void>
}

interface Waiter {
  admit(): void
  onWait(message: string): void
}

/** Caps how many images run. Others wait in their order, and idle ones are stopped for them. */
export class RunningLimit {
  readonly #max: () => number
  readonly #running = new Set<Occupant>()
  readonly #waiting = new Map<Occupant, Waiter>()
  readonly #evicting = new Set<Occupant>()

  constructor(max: () => number) {
    this.#max = max
  }

  /** Resolves once `image` may run. Until then, `onWait` hears what it is waiting for. */
  async enter(image: Occupant, signal: AbortSignal, onWait: Waiter['onWait']): Promise<void> {
    signal.throwIfAborted()
    if (this.#running.has(image)) return
    const turn = deferred<void>()
    const giveUp = (): void => {
      if (this.#waiting.delete(image)) turn.reject(signal.reason)
    }
    signal.addEventListener('abort', giveUp)
    this.#waiting.set(image, { admit: turn.resolve, onWait })
    this.review()
    await turn.promise.finally(() => signal.removeEventListener('abort', giveUp))
  }

  leave(image: Occupant): void {
    if (this.#running.delete(image)) this.review()
  }

  /** Call this when an image has become idle, or the limit has changed. */
  review(): void {
    for (const [image, waiter] of this.#waiting) {
      if (!this.#hasRoomFor(image)) continue
      this.#waiting.delete(image)
      this.#running.add(image)
      waiter.admit()
    }
    for (const { onWait } of this.#waiting.values()) onWait(this.#describeWait())
    this.#evict()
  }

  /**
   * A topic holds its own image while it waits for a check in a throwaway one. So one of those may
   * always run, or topics could wait for each other for ever.
   */
  #hasRoomFor(image: Occupant): boolean {
    if (this.#running.size < this.#max()) return true
    return image.throwaway && ![...this.#running].some((each) => each.throwaway)
  }

  #evict(): void {
    const wanted = Math.max(0, this.#waiting.size - this.#evicting.size)
    const longestIdle = [...this.#running]
      .filter((each) => each.idleSince() !== undefined && !this.#evicting.has(each))
      .sort((a, b) => (a.idleSince() ?? 0) - (b.idleSince() ?? 0))
    for (const image of longestIdle.slice(0, wanted)) {
      this.#evicting.add(image)
      void image.stopIfIdle().finally(() => {
        this.#evicting.delete(image)
        this.review()
      })
    }
  }

  #describeWait(): string {
    const names = [...this.#running].map((each) => each.name).join(', ')
    const cause = `The setting maxRunningImages lets ${this.#max()} run at once, and these do: ${names}.`
    return `Waiting for another image to be idle. ${cause}`
  }
}
