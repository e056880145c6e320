import * as z from 'zod/mini'
import { Count } from './primitives.ts'

/** One call on a stack. Its values are described without running their own code. */
export const Frame = z.object({
  /** The class that defines the method: `Cart` or `Cart class`. */
  class: z.string(),
  /** `DoIt` for evaluated code. */
  selector: z.string(),
  /** It runs a block of that method. */
  isBlock: z.optional(z.boolean()),
  /** The expression that it is running, and its line in the method, from 1. */
  expression: z.optional(z.string()),
  line: z.optional(Count),
  receiver: z.optional(z.string()),
  /** Arguments and temporaries. */
  variables: z.optional(z.array(z.object({ name: z.string(), text: z.string() }))),
})
export type Frame = z.infer<typeof Frame>

/** Where an error happened. It is empty in an image without our package. */
export const ErrorReport = z.object({
  /** The top frames, innermost first. */
  stack: z.optional(z.array(Frame)),
  /** The stack goes on below these. */
  hasMoreFrames: z.optional(z.boolean()),
  /** Where code did not compile, from 1. `before` and `after` are the line's text around there. */
  syntax: z.optional(
    z.object({ line: Count, column: Count, before: z.string(), after: z.string() }),
  ),
  /** The id of the process, if it stays suspended. */
  debugger: z.optional(z.string()),
})
export type ErrorReport = z.infer<typeof ErrorReport>

/** What code did beside giving its result. */
export const SideOutput = z.object({
  transcript: z.optional(z.string()),
  /** Each of these ended a process that the code had forked. */
  forkedErrors: z.optional(z.array(z.extend(ErrorReport, { message: z.string() }))),
})
export type SideOutput = z.infer<typeof SideOutput>
