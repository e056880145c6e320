import { places } from '../../crypto/places.ts'
import { newId } from '../../crypto/secrets.ts'
import { Outcome } from '../../protocol/commands.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { loadResults } from '../../protocol/load-results.ts'
import type { Sealed } from '../../protocol/primitives.ts'
import { isProblem, Problem } from '../../protocol/problem.ts'
import type { QueryName, QueryParams, QueryResult } from '../../protocol/queries.ts'
import type { FromMember } from '../../protocol/workspace-frames.ts'
import type { Membership } from '../device/membership.ts'

interface Asked {
  readonly runner: string
  resolve(result: Sealed): void
  reject(problem: unknown): void
}

/** Sends queries to runners and matches their answers. */
export class QueryCaller {
  readonly #membership: Membership
  readonly #request: (frame: FromMember) => Promise<unknown>
  readonly #asked = new Map<string, Asked>()

  constructor(membership: Membership, request: (frame: FromMember) => Promise<unknown>) {
    this.#membership = membership
    this.#request = request
  }

  /** Asks once more if the key changed meanwhile, because the refusal brings the new key. */
  ask<Name extends QueryName>(
    runner: string,
    name: Name,
    params: QueryParams<Name>,
  ): Promise<QueryResult<Name>> {
    return this.#askOnce(runner, name, params).catch((error) => {
      if (!isProblem(error, 'staleEpoch')) throw error
      return this.#askOnce(runner, name, params)
    })
  }

  async #askOnce<Name extends QueryName>(
    runner: string,
    name: Name,
    params: QueryParams<Name>,
  ): Promise<QueryResult<Name>> {
    const { keyring } = this.#membership
    const id = newId()
    const body = await keyring.seal(places.query(runner, id), { name, params })
    const sealed = await this.#exchange(runner, id, body)
    const { problem, value } = await keyring.open(places.result(id), sealed, Outcome)
    if (problem) throw Problem.from(problem)
    return (await loadResults()).queryResult(name, value)
  }

  answered(id: string, result: Sealed): void {
    this.#asked.get(id)?.resolve(result)
  }

  /** Fails the queries put to `runner`, or all of them: their answers can no longer come. */
  abandon(runner?: string): void {
    for (const asked of this.#asked.values()) {
      if (runner !== undefined && asked.runner !== runner) continue
      asked.reject(new Problem('offline', 'The connection to the runner was lost. Try again.'))
    }
  }

  #exchange(runner: string, id: string, body: Sealed): Promise<Sealed> {
    if (this.#asked.size >= LIMITS.openQueries) {
      const cause = `${LIMITS.openQueries} queries are waiting for their answers.`
      throw new Problem('tooLarge', `${cause} Await some before asking more.`)
    }
    const cancelTimeout = this.#membership.platform.clock.after(LIMITS.queryMs, () =>
      this.#asked.get(id)?.reject(new Problem('offline', 'The runner did not answer. Try again.')),
    )
    return new Promise<Sealed>((resolve, reject) => {
      this.#asked.set(id, { runner, resolve, reject })
      this.#request({ type: 'query', id, runner, body }).catch(reject)
    }).finally(() => {
      cancelTimeout()
      this.#asked.delete(id)
    })
  }
}
