import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

/** Only the Responses API has namespaces. */
export type ToolUse = { name: string; namespace?: string; input: Record<string, unknown> | string }

/** A string is sent as it is, so that it can be malformed. */
export const argumentsOf = ({ input }: ToolUse) =>
  typeof input === 'string' ? input : JSON.stringify(input)

/** One answer of the model. */
export type Reply = {
  /** Signed or encrypted as `sealed:<thought>`, where the format does that. */
  thought?: string
  text?: string | string[]
  tool?: ToolUse | ToolUse[]
  stop?: 'length' | 'refusal'
  inputTokens?: number
  /** The stream stays open, without its end. */
  hang?: boolean
  /** The stream stops without its end: closed in good order, or reset. */
  cut?: 'close' | 'reset'
}
export type Failure = { status: number; message: string; headers?: Record<string, string> }
type Body = Record<string, unknown>

/** How one vendor's API looks on the wire. */
export interface WireFormat {
  /** False for a request that is no step of the conversation, such as for a title. */
  isStep(path: string, body: Body): boolean
  /** The JSON for such a request, or undefined if it wants a stream. */
  aside(path: string, body: Body): unknown
  /** Server-sent events, and those that end the answer. */
  events(reply: Reply, request?: Body): { events: string[]; end: string }
  failure(failure: Failure): unknown
  /** Why the service would turn this step down, if it would. */
  refusal?(request: Body): Failure | undefined
}

/** Agents offer their tools at every step, and none when they ask for a title or a summary. */
export const offersTools = ({ tools }: Body) => Array.isArray(tools) && tools.length > 0

/** A model on loopback that gives the replies that a test has queued, in order. */
export class ScriptedModel {
  /** The body of each request that was a step of the conversation, as text. */
  readonly requests: string[] = []
  /** Every request, steps or not. */
  readonly received: { path: string; headers: IncomingMessage['headers'] }[] = []
  /** The answer to `GET …/models`, where a test has set one. */
  listing?: object | Failure
  readonly #replies: (Reply | Failure)[] = []
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch(() => response.destroy())
  })
  readonly #format: WireFormat

  constructor(format: WireFormat) {
    this.#format = format
  }

  /** Returns its URL. */
  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  reply(...replies: (Reply | Failure)[]) {
    this.#replies.push(...replies)
  }

  /** Drops the replies that were not asked for. */
  clear() {
    this.#replies.length = 0
  }

  stop() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const path = request.url ?? ''
    const source = await text(request)
    const body = JSON.parse(source || '{}')
    this.received.push({ path, headers: request.headers })
    if (this.listing && /\/models(\?|$)/.test(path)) {
      if ('status' in this.listing) return this.#fail(response, this.listing)
      return sendJson(response, 200, this.listing)
    }
    if (!this.#format.isStep(path, body)) {
      const aside = this.#format.aside(path, body)
      return aside ? sendJson(response, 200, aside) : this.#stream(response, { text: 'Aside' })
    }

    this.requests.push(source)
    const reply = this.#format.refusal?.(body) ??
      this.#replies.shift() ?? { status: 400, message: 'The test queued no reply.' }
    if ('status' in reply) return this.#fail(response, reply)
    this.#stream(response, reply, body)
  }

  #fail(response: ServerResponse, failure: Failure) {
    response.setHeaders(new Headers(failure.headers))
    sendJson(response, failure.status, this.#format.failure(failure))
  }

  #stream(response: ServerResponse, reply: Reply, request?: Body) {
    const { events, end } = this.#format.events(reply, request)
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(events.join(''))
    if (reply.cut === 'reset') response.write('\n', () => response.destroy())
    else if (!reply.hang) response.end(reply.cut ? '' : end)
  }
}

function sendJson(response: ServerResponse, status: number, value: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))
}
