import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export type ToolUse = { name: string; input: Record<string, unknown> }

/** One answer of the model. With `hang`, its stream stays open after the text. */
export type Reply = { text?: string | string[]; tool?: ToolUse; hang?: boolean }
export type Failure = { status: number; message: string }

/** How one vendor's API looks on the wire. */
export interface WireFormat {
  /** The JSON for a request that is no step of the conversation, such as a token count. */
  aside(path: string, body: Record<string, unknown>): unknown
  /** Server-sent events. The last one ends the answer. */
  events(reply: Reply): string[]
  failure(failure: Failure): unknown
}

/** A model on loopback that gives the replies that a test has queued, in order. */
export class ScriptedModel {
  /** The body of each request that was a step of the conversation, as text. */
  readonly requests: string[] = []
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

  stop() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const json = (status: number, value: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))
    const body = await text(request)
    const aside = this.#format.aside(request.url ?? '', JSON.parse(body || '{}'))
    if (aside) return json(200, aside)

    this.requests.push(body)
    const reply = this.#replies.shift() ?? { status: 400, message: 'The test queued no reply.' }
    if ('status' in reply) return json(reply.status, this.#format.failure(reply))
    const events = this.#format.events(reply)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    return reply.hang ? response.write(events.slice(0, -1).join('')) : response.end(events.join(''))
  }
}
