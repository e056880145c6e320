import { randomUUID } from 'node:crypto'
import { Problem, toProblemData } from '../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import type { CallMessage, Connection, IncomingCall } from '../../image/connection.ts'

/** Quoting can double a message, and the image's server takes 16 MB. */
const BATCH_BYTES = 6 * 1024 * 1024

export type Answer = (
  call: IncomingCall,
  signal: AbortSignal,
  emit: (event: unknown) => void,
) => Promise<unknown>

/**
 * Takes an image's calls and delivers their answers, in order. After any failure of the connection
 * a message may be lost, so the attachment ends, and its calls fail on both sides.
 */
export class Attachment {
  readonly #connection: Connection
  readonly #answer: Answer
  readonly #token = randomUUID()
  readonly #open = new Map<string, AbortController>()
  readonly #failed = new AbortController()
  readonly #unsent: CallMessage[] = []
  #isSending = false

  constructor(connection: Connection, answer: Answer) {
    this.#connection = connection
    this.#answer = answer
  }

  /** Ends when the image has given this runner up, the connection fails, or `stopped` aborts. */
  async serve(runner: string, stopped: AbortSignal): Promise<void> {
    const ended = AbortSignal.any([stopped, this.#failed.signal])
    if (ended.aborted || !(await this.#connection.attach(runner, this.#token))) return
    try {
      for (;;) {
        const news = await unlessAborted(this.#connection.takeCalls(this.#token), ended)
        if (!news) return
        for (const call of news.calls) void this.#run(call)
        for (const id of news.withdrawn) this.#open.get(id)?.abort()
      }
    } finally {
      for (const call of this.#open.values()) call.abort()
      // An image that does not hear this notices the silence.
      await this.#connection.detach(this.#token).catch(() => {})
    }
  }

  async #run(call: IncomingCall): Promise<void> {
    const { id } = call
    const ending = new AbortController()
    const finish = (outcome: object): void => {
      if (ending.signal.aborted) return
      this.#send({ id, json: encode(outcome), isLast: true })
      ending.abort()
    }
    const fail = (error: unknown): void => finish({ error: toProblemData(error) })
    const emit = (event: unknown = null): void => {
      try {
        if (!ending.signal.aborted) this.#send({ id, json: encode({ event }), isLast: false })
      } catch (error) {
        fail(error)
      }
    }
    this.#open.set(id, ending)
    await this.#answer(call, ending.signal, emit)
      .then((value = null) => finish({ value }))
      .catch(fail)
    this.#open.delete(id)
  }

  #send(message: CallMessage): void {
    this.#unsent.push(message)
    if (!this.#isSending) this.#sendAll().catch((error) => this.#failed.abort(error))
  }

  async #sendAll(): Promise<void> {
    this.#isSending = true
    while (this.#unsent.length > 0) {
      let bytes = 0
      const firstLeft = this.#unsent.findIndex(({ json }) => {
        bytes += Buffer.byteLength(json)
        return bytes > BATCH_BYTES
      })
      await this.#connection.deliver(this.#unsent.splice(0, firstLeft < 0 ? Infinity : firstLeft))
    }
    this.#isSending = false
  }
}

function encode(message: object): string {
  // Pharo's JSON reader fails on half of a surrogate pair.
  const json = JSON.stringify(message, (_key, value: unknown) =>
    typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\ufffd') : value,
  )
  if (Buffer.byteLength(json) <= BATCH_BYTES) return json
  throw new Problem('tooLarge', 'The answer is over 6 MB. Ask for less, or use the web app.')
}
