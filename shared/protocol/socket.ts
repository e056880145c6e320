import * as z from 'zod/mini'
import { Count } from './primitives.ts'
import { ProblemData } from './problem.ts'

/** The wire protocol's version. It travels as the WebSocket subprotocol. */
export const PROTOCOL_VERSION = 1
export const SUBPROTOCOL = `pharo-relay.v${PROTOCOL_VERSION}`

/** The token is a subprotocol, since browsers cannot set a socket's headers and URLs get logged. */
export const TOKEN_SUBPROTOCOL_PREFIX = 'token.'

export const PING = 'ping'
export const PONG = 'pong'
export const HEARTBEAT_MS = 20_000

export const CLOSE = {
  superseded: 4000,
  revoked: 4001,
  deleted: 4002,
  tooSlow: 4003,
  /** The socket has gone quiet, or its owner has opened another. */
  stale: 4004,
  tooFast: 4005,
} as const
export type CloseReason = keyof typeof CLOSE

export const Role = z.enum(['viewer', 'runner'])
export type Role = z.infer<typeof Role>

/** A frame with a `ref` gets exactly one of these in return. */
export const Response = z.discriminatedUnion('type', [
  z.object({ type: z.literal('reply'), ref: Count, result: z.optional(z.unknown()) }),
  z.object({ type: z.literal('refused'), ref: z.optional(Count), problem: ProblemData }),
])
export type Response = z.infer<typeof Response>

/** The fields by which any frame is routed. */
export const Envelope = z.object({
  type: z.string(),
  ref: z.optional(Count),
  /** Marks a `hello` that was also in the socket's URL, where a relay of 0.1.0 does not look. */
  repeat: z.optional(z.boolean()),
})

/** How much a reader has consumed since its last acknowledgement. */
export const Ack = z.object({ type: z.literal('ack'), chars: Count })
