import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'
import { CallId } from './state.ts'

const InputCall = z.object({ id: z.string(), name: z.string(), arguments: z.string() })

/** Fields that are not named here are kept, so that what is shown is all that was sent. */
export const InputMessage = z.looseObject({
  role: z.string(),
  text: z.optional(z.string()),
  calls: z.optional(z.array(InputCall)),
  output: z.optional(z.string()),
})
export type InputMessage = z.infer<typeof InputMessage>

/** One request to a model, before its provider's encoding. */
export const ModelRequest = z.looseObject({
  model: z.string(),
  instructions: z.string(),
  tools: z.array(z.unknown()),
  messages: z.array(InputMessage),
})
export type ModelRequest = z.infer<typeof ModelRequest>

/** The request whose reply made a call, or the one that would follow a report's `revision`. */
export const InputPoint = z.union([z.object({ call: CallId }), z.object({ revision: Count })])
export type InputPoint = z.infer<typeof InputPoint>

/** A piece of a `ModelRequest`'s JSON. Unless it is the last, `next` is the offset to go on from. */
export const InputPage = z.object({ json: z.string(), next: z.optional(Count) })
export type InputPage = z.infer<typeof InputPage>

export const ContextReport = z.object({
  /** Identifies the conversation's current state, so that pages of its input fit together. */
  revision: Count,
  /** Tokens of the latest request that the provider counted. */
  measured: z.optional(z.object({ input: z.number(), output: z.number() })),
  /** Input tokens of the next request, before a new prompt is added. */
  estimate: z.number(),
  compactions: Count,
})
export type ContextReport = z.infer<typeof ContextReport>
