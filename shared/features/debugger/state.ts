import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'

/** A process that is, or lately was, suspended for a topic. */
export const DebuggerInfo = z.object({
  id: z.string(),
  origin: z.enum(['evaluation', 'test', 'desktop']),
  /** The test's name, or the start of the code. */
  subject: z.string(),
  /** `lost` went with its image. All but the first two are final. */
  state: z.enum(['suspended', 'running', 'finished', 'dropped', 'expired', 'lost']),
  /** Why it stopped where it is, or how it ended. A finished evaluation has its printed value. */
  text: z.string(),
  /** It stands at an error, or it ended in any way other than with a value or a pass. */
  failed: z.boolean(),
  /** Goes up whenever the stack or a variable may have changed. */
  version: Count,
  /** In milliseconds since 1970. Each use puts it off. */
  expiresAt: z.optional(z.number()),
})
export type DebuggerInfo = z.infer<typeof DebuggerInfo>

export const debuggerState = {
  headPieces: {
    /** Oldest first: the open ones, and the last few that ended. */
    debuggers: z.array(DebuggerInfo),
  },
}
