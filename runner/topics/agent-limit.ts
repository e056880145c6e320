import { deferred } from '../../shared/support/deferred.ts'

/** Something that keeps an agent process alive. */
export interface Occupant {
  /** Undefined while its agent is in use. */
  idleSince(): number | undefined
  /** Stops the agent, and leaves the seat once it has gone. */
  evict(): void
}

interface Waiter {
  readonly occupant: Occupant
  readonly limit: number
  seated(): void
}

/** The cap on a runner's live agent processes. Topics are seated in the order in which they ask. */
export class AgentLimit {
  readonly #seated = new Set<Occupant>()
  readonly #leaving = new Set<Occupant>()
  readonly #line = new Set<Waiter>()

  /** `mustWait` is called if every agent is in use, and may throw to give up. A limit of 0 is none. */
  async acquire(
    occupant: Occupant,
    limit: number,
    signal: AbortSignal,
    mustWait: () => void,
  ): Promise<void> {
    signal.throwIfAborted()
    const seat = deferred<void>()
    const waiter = { occupant, limit: Math.ceil(limit) || Infinity, seated: seat.resolve }
    const giveUp = (): void => seat.reject(signal.reason)
    signal.addEventListener('abort', giveUp)
    this.#line.add(waiter)
    try {
      this.review()
      if (this.#line.has(waiter) && this.#shortfall() > 0) mustWait()
      await seat.promise
    } catch (error) {
      this.#line.delete(waiter)
      this.release(occupant)
      throw error
    } finally {
      signal.removeEventListener('abort', giveUp)
    }
  }

  release(occupant: Occupant): void {
    this.#seated.delete(occupant)
    this.#leaving.delete(occupant)
    this.review()
  }

  /** AgentLimit those for whom there is room, and makes room for the rest. Call it when one goes idle. */
  review(): void {
    for (const waiter of this.#line) {
      if (this.#seated.size >= waiter.limit) break
      this.#line.delete(waiter)
      this.#seated.add(waiter.occupant)
      waiter.seated()
    }
    while (this.#shortfall() > 0) {
      const occupant = this.#longestIdle()
      if (!occupant) return
      this.#leaving.add(occupant)
      occupant.evict()
    }
  }

  #shortfall(): number {
    const [first] = this.#line
    if (!first) return 0
    return this.#seated.size - this.#leaving.size + this.#line.size - first.limit
  }

  #longestIdle(): Occupant | undefined {
    const since = (occupant: Occupant): number => occupant.idleSince() ?? Infinity
    return [...this.#seated]
      .filter((occupant) => !this.#leaving.has(occupant) && since(occupant) < Infinity)
      .sort((one, other) => since(one) - since(other))[0]
  }
}
