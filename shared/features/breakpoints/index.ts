import * as z from 'zod/mini'
import { CodeRef, Name } from '../../protocol/image.ts'
import { Count, Id } from '../../protocol/primitives.ts'

/** Lines count from 1, in the method's own source, whose first line has the selector. */
const NewBreakpoint = z.extend(CodeRef, {
  selector: Name,
  /** It goes before the first statement that begins on this line or a later one. */
  line: z.optional(Count),
  /** Smalltalk that can use the frame's variables. It stops only where this answers true. */
  condition: z.optional(z.string()),
})
export type NewBreakpoint = z.infer<typeof NewBreakpoint>

export const Breakpoints = z.array(z.extend(NewBreakpoint, { id: Id, line: Count }))
export type Breakpoint = z.infer<typeof Breakpoints>[number]

/** Each call answers all the breakpoints of the topic's image. */
export const breakpointsProtocol = {
  controls: {
    /** Replaces any breakpoint on the same statement. */
    setBreakpoint: { params: NewBreakpoint, result: Breakpoints },
    /** Without an id, removes all. */
    removeBreakpoint: { params: z.object({ id: z.optional(Id) }), result: Breakpoints },
  },
  queries: {
    breakpoints: { params: z.object({ topic: Id }), result: Breakpoints },
  },
}
