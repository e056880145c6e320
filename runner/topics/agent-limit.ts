import { deferred } from '../../shared/support/deferred.ts'

/** A topic whose agent process counts against the limit. */
export interface SlotHolder {
  /** Undefined while its agent is in use. */
  idleSince(): number | undefined
  /** Stops the agent, and releases the slot once the process has gone. */
  evict(): void
}

interface Waiter {
  readonly holder: SlotHolder
  readonly limit: number
  grant(): void
}

/** The cap on a runner's live agent processes. Topics get slots in the order in which they ask. */
export class AgentLimit {
  readonly #holders = new Set<SlotHolder>()
  readonly #stopping = new Set<SlotHolder>()
  readonly #queue = new Set<Waiter>()

  /** `mustWait` is called if every agent is in use, and may throw to give up. 0 means no limit. */
  async acquire(
    holder: SlotHolder,
    limit: number,
    signal: AbortSignal,
    mustWait: () => void,
  ): Promise<void> {
    signal.throwIfAborted()
    const slot = deferred<void>()
    const waiter = { holder, limit: Math.ceil(limit) || Infinity, grant: slot.resolve }
    const giveUp = (): void => slot.reject(signal.reason)
    signal.addEventListener('abort', giveUp)
    this.#queue.add(waiter)
    try {
      this.review()
      if (this.#queue.has(waiter) && this.#shortfall() > 0) mustWait()
      await slot.promise
    } catch (error) {
      this.#queue.delete(waiter)
      this.release(holder)
      throw error
    } finally {
      signal.removeEventListener('abort', giveUp)
    }
  }

  /** Takes a slot only if one is free and nobody waits for it. */
  tryAcquire(holder: SlotHolder, limit: number): boolean {
    const isFree = this.#queue.size === 0 && this.#holders.size < (Math.ceil(limit) || Infinity)
    if (isFree) this.#holders.add(holder)
    return isFree
  }

  transfer(from: SlotHolder, to: SlotHolder): void {
    this.#holders.delete(from)
    this.#holders.add(to)
  }

  release(holder: SlotHolder): void {
    this.#holders.delete(holder)
    this.#stopping.delete(holder)
    this.review()
  }

  /**
   * Grants the free slots, and stops idle agents for topics that still wait. Call it whenever an
   * agent becomes idle.
   */
  review(): void {
    for (const waiter of this.#queue) {
      if (this.#holders.size >= waiter.limit) break
      this.#queue.delete(waiter)
      this.#holders.add(waiter.holder)
      waiter.grant()
    }
    while (this.#shortfall() > 0) {
      const holder = this.#longestIdle()
      if (!holder) return
      this.#stopping.add(holder)
      holder.evict()
    }
  }

  #shortfall(): number {
    const [first] = this.#queue
    if (!first) return 0
    return this.#holders.size - this.#stopping.size + this.#queue.size - first.limit
  }

  #longestIdle(): SlotHolder | undefined {
    const since = (holder: SlotHolder): number => holder.idleSince() ?? Infinity
    return [...this.#holders]
      .filter((holder) => !this.#stopping.has(holder) && since(holder) < Infinity)
      .sort((one, other) => since(one) - since(other))[0]
  }
}
