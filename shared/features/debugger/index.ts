import * as z from 'zod/mini'
import { Evaluation } from '../../protocol/image.ts'
import { Count, Id } from '../../protocol/primitives.ts'
import { DebuggerFrame, DebuggerState, DebugStep, InFrame } from './schema.ts'
import { DebuggerInfo } from './state.ts'

export const debuggerProtocol = {
  controls: {
    /** Runs one test, which stays suspended if it fails. With `atStart`, before its first line. */
    debugTest: {
      params: z.object({
        className: z.string(),
        selector: z.string(),
        atStart: z.optional(z.boolean()),
      }),
      result: DebuggerState,
    },
    /** Answers once the process has stopped again, or ended. */
    debugStep: { params: DebugStep, result: DebuggerState },
    /** `handle` is the value's, for the inspector. */
    debugEvaluate: {
      params: z.extend(InFrame, { source: z.string() }),
      result: z.extend(Evaluation, { handle: z.optional(z.string()) }),
    },
  },
  queries: {
    /** The head's list, checked against the image first. */
    debuggers: { params: z.object({ topic: Id }), result: z.array(DebuggerInfo) },
    debuggerState: { params: z.object({ topic: Id, id: z.string() }), result: DebuggerState },
    debuggerFrame: {
      params: z.object({ topic: Id, id: z.string(), frame: Count }),
      result: DebuggerFrame,
    },
  },
}
