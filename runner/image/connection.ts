// The requests that PharoRelayConnection takes, by which code in the image calls the runner.
import * as z from 'zod/mini'
import type { Clock } from '../../shared/support/clock.ts'
import { expression } from './expression.ts'
import { type Call, Interop } from './interop.ts'

const CONNECTION = '(Smalltalk globals at: #PharoRelayConnection)'
/** Well under the silence after which the image gives a runner up. */
const WAIT_MS = 5000
const DETACH_MS = 1000

const Description = z.object({
  /** False while another runner is attached. */
  isFree: z.boolean(),
  hasSpec: z.boolean(),
})

const IncomingCall = z.object({
  id: z.string(),
  name: z.string(),
  /** JSON. */
  params: z.string(),
  /** The topic whose agent started the calling code. */
  topic: z.nullish(z.string()),
  subscribes: z.boolean(),
})
export type IncomingCall = z.infer<typeof IncomingCall>

const News = z.nullable(z.object({ calls: z.array(IncomingCall), withdrawn: z.array(z.string()) }))

/** An event of a call, or its last message: a value or an error. */
export interface CallMessage {
  readonly id: string
  readonly json: string
  readonly isLast: boolean
}

export interface Connection {
  describe(runner: string): Promise<z.infer<typeof Description>>
  /** False if another runner is attached. Any calls of an earlier token fail. */
  attach(runner: string, token: string): Promise<boolean>
  /** Waits a while for news. Null once `token` is no longer attached. */
  takeCalls(token: string): Promise<z.infer<typeof News>>
  deliver(messages: readonly CallMessage[]): Promise<null>
  detach(token: string): Promise<null>
}

export function connectionOf(interop: Interop, clock: Clock): Connection {
  const ask = <T>(request: object, result: z.ZodMiniType<T>): Promise<T> =>
    interop.call(callOf(request, result))
  return {
    describe: (runner) => ask({ op: 'describeClient', runner }, Description),
    attach: (runner, token) => ask({ op: 'attach', runner, token }, z.boolean()),
    takeCalls: (token) => ask({ op: 'takeCalls', token, waitMs: WAIT_MS }, News),
    deliver: (messages) => ask({ op: 'deliver', messages }, z.null()),
    detach(token) {
      const call = { ...callOf({ op: 'detach', token }, z.null()), deadlineMs: DETACH_MS }
      // A runner that is stopping has closed `interop` already.
      return new Interop(interop.url, clock).call(call)
    },
  }
}

/** It is urgent, since the evaluations that hold every connection may be waiting for it. */
function callOf<T>(request: object, result: z.ZodMiniType<T>): Call<T> {
  return { route: '/eval', body: { code: expression(CONNECTION, request) }, result, urgent: true }
}
