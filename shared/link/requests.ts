import { Problem } from '../protocol/problem.ts'
import type { Response } from '../protocol/socket.ts'

interface Waiter {
  resolve(result: unknown): void
  reject(problem: Problem): void
}

/** Matches the relay's responses to the requests that await them. */
export class Requests {
  readonly #waiters = new Map<number, Waiter>()
  #nextRef = 1

  open(send: (ref: number) => void): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const ref = this.#nextRef++
      this.#waiters.set(ref, { resolve, reject })
      send(ref)
    })
  }

  settle(response: Response): void {
    if (response.ref === undefined) return
    const waiter = this.#waiters.get(response.ref)
    this.#waiters.delete(response.ref)
    if (response.type === 'reply') waiter?.resolve(response.result)
    else waiter?.reject(Problem.from(response.problem))
  }

  failAll(problem: Problem): void {
    for (const waiter of this.#waiters.values()) waiter.reject(problem)
    this.#waiters.clear()
  }
}
