import * as z from 'zod/mini'
import { LiveResult } from './objects.ts'

/** The agent's own id for a tool call. */
export const CallId = z.string().check(z.maxLength(1000))

/** On a tool's entry. The entry's input is then the source, and its content the output. */
export const Evaluated = z.extend(LiveResult, { call: CallId, isTruncated: z.boolean() })
export type Evaluated = z.infer<typeof Evaluated>

export const inspectorState = {
  toolFields: {
    evaluation: z.optional(Evaluated),
  },
}
