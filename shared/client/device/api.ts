import type * as z from 'zod/mini'
import { Problem, ProblemData, parseOrRefuse } from '../../protocol/problem.ts'
import { quotaInPage } from '../../protocol/quota.ts'
import { parseJson } from '../../support/text.ts'
import type { Fetch } from '../platform/platform.ts'

const TIMEOUT_MS = 15_000

/** The relay's HTTP routes, as one device sees them. */
export class Api {
  readonly #fetch: Fetch
  readonly #url: string
  readonly #token: string | undefined

  constructor(fetch: Fetch, url: string, token?: string) {
    this.#fetch = fetch
    this.#url = url
    this.#token = token
  }

  async call<T>(method: string, path: string, reply: z.ZodMiniType<T>, body?: unknown): Promise<T> {
    const { ok, status, text } = await this.#exchange(method, path, body)
    const json = parseJson(text)
    if (ok) return parseOrRefuse(reply, json, `the reply from ${this.#url}`)
    const refusal = ProblemData.safeParse(json).data
    if (refusal) throw Problem.from(refusal)
    const message = `${this.#url} answered HTTP ${status}. Check that it is a relay, and try again.`
    throw quotaInPage(status, text) ?? new Problem('offline', message)
  }

  async #exchange(
    method: string,
    path: string,
    body: unknown,
  ): Promise<{ ok: boolean; status: number; text: string }> {
    const headers: Record<string, string> = { 'content-type': 'application/json' }
    if (this.#token) headers.authorization = `Bearer ${this.#token}`
    // A browser's fetch throws when it is called as a method of anything but the window.
    const fetch = this.#fetch
    try {
      const response = await fetch(`${this.#url}/api${path}`, {
        method,
        headers,
        body: body === undefined ? undefined : JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      })
      return { ok: response.ok, status: response.status, text: await response.text() }
    } catch (cause) {
      const message = `The relay at ${this.#url} cannot be reached. Check the network and that it is running.`
      throw new Problem('offline', message, { cause })
    }
  }
}
