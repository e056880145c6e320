import * as z from 'zod/mini'
import { isProblem, Problem } from '../../shared/protocol/problem.ts'
import type { Clock } from '../../shared/support/clock.ts'
import { Slots } from '../../shared/support/slots.ts'
import { excerpt, parseJson } from '../../shared/support/text.ts'
import { request } from '../system/network/request.ts'
import { frozen, gone, type NoReply, notRunning, SmalltalkError } from './failures.ts'

const DEADLINE_MS = 30_000
const LONGEST_TARGET = 4096 - 'POST  HTTP/1.1\r\n'.length
const LARGEST_BODY = 16 * 1024 * 1024
/** The server takes 32 connections, which its other clients share. */
const CONNECTIONS = 12

const Reply = z.object({
  success: z.boolean(),
  result: z.optional(z.unknown()),
  error: z.optional(z.object({ description: z.string() })),
})

export interface Call<T> {
  readonly route: string
  readonly result: z.ZodMiniType<T>
  readonly query?: Readonly<Record<string, string>>
  /** Makes it a POST. */
  readonly body?: object
  readonly deadlineMs?: number
  /** Does not wait for a free connection. */
  readonly urgent?: boolean
}

/** Where an image that the runner starts and stops can be reached. */
interface ManagedAddress {
  /** Undefined while the image is stopped, since another may have its port by then. */
  url(): string | undefined
  /** Keeps the image from being stopped as idle, until the result is called. */
  hold(): () => void
}

export type Address = string | ManagedAddress | undefined

/** HTTP to PharoSmalltalkInteropServer: its limits, its reply shapes, and a deadline. */
export class Interop {
  readonly #address: Address
  readonly #clock: Clock
  readonly #slots = new Slots(CONNECTIONS)
  readonly #inFlight = new Set<AbortController>()
  #closed = false

  constructor(address: Address, clock: Clock) {
    this.#address = address
    this.#clock = clock
  }

  get url(): string | undefined {
    return typeof this.#address === 'object' ? this.#address.url() : this.#address
  }

  async call<T>(call: Call<T>): Promise<T> {
    // Urgent calls only watch the image, which would otherwise never be idle.
    const isUse = typeof this.#address === 'object' && !call.urgent
    const release = isUse ? this.#address.hold() : undefined
    const { status, text } = await this.#exchange(call).finally(release)
    if (status === 503) {
      throw new Problem('failed', 'The image has too many open connections. Try again shortly.')
    }
    const reply = Reply.safeParse(parseJson(text)).data
    // For a result that it cannot serialise, the server sends an error with `success: true`.
    if (reply?.error) throw new SmalltalkError(reply.error.description)
    const result = reply?.success ? call.result.safeParse(reply.result) : undefined
    if (result?.success) return result.data
    const answer = `${this.url}${call.route} answered ${status} "${excerpt(text, 120)}"`
    throw new Problem('version', `${answer}. Check --pharo, or update PharoSmalltalkInteropServer.`)
  }

  close(): void {
    this.#closed = true
    for (const each of this.#inFlight) each.abort(this.#gone())
  }

  #gone(cause?: unknown): NoReply {
    return typeof this.#address === 'object' ? notRunning(cause) : gone(this.#address, cause)
  }

  async #exchange(call: Call<unknown>): Promise<{ status: number; text: string }> {
    const { route, query, deadlineMs = DEADLINE_MS } = call
    const { url } = this
    if (!url || this.#closed) throw this.#gone()
    const target = query ? `${route}?${new URLSearchParams(query)}` : route
    const body = call.body && JSON.stringify(call.body)
    const length = Buffer.byteLength(body ?? '')
    if (target.length > LONGEST_TARGET || length > LARGEST_BODY) {
      const limits = 'names up to 4 KB and code up to 16 MB'
      throw new Problem('tooLarge', `The image's server takes ${limits}. Send less.`)
    }
    const ending = new AbortController()
    const { signal } = ending
    const send = async (): Promise<{ status: number; text: string }> => {
      signal.throwIfAborted()
      const headers = { 'content-type': 'application/json', 'content-length': String(length) }
      const init = body ? { method: 'POST', headers, body } : { method: 'GET', headers: {} }
      const response = await request(`${url}${target}`, { ...init, signal })
      return { status: response.status, text: await response.text() }
    }
    const cancel = this.#clock.after(deadlineMs, () => ending.abort(frozen(deadlineMs)))
    this.#inFlight.add(ending)
    try {
      return await (call.urgent ? send() : this.#slots.run(send, signal))
    } catch (cause) {
      if (isProblem(cause, 'tooLarge')) throw cause
      throw signal.aborted ? signal.reason : this.#gone(cause)
    } finally {
      cancel()
      this.#inFlight.delete(ending)
    }
  }
}
