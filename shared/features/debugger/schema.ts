import * as z from 'zod/mini'
import { CodeRef } from '../../protocol/image.ts'
import { Mismatch } from '../../protocol/mismatch.ts'
import { Count } from '../../protocol/primitives.ts'
import { DebuggerInfo } from './state.ts'

/** `class` is `Foo class` on the class side. */
const FrameName = { class: z.string(), selector: z.string(), inBlock: z.boolean() }

export const DebuggerState = z.extend(DebuggerInfo, {
  /** Innermost first, and empty unless it is suspended. A `frame` is an index into this. */
  stack: z.array(z.object(FrameName)),
  /** How many outer frames `stack` leaves out. */
  unlisted: Count,
  /** Set once it has finished, as on any result: true unless it ran on the topic's files. */
  stale: z.optional(z.boolean()),
  mismatch: z.optional(Mismatch),
})
export type DebuggerState = z.infer<typeof DebuggerState>

export const DebuggerFrame = z.object({
  ...FrameName,
  version: Count,
  /** The method. An evaluation's own code has none, and cannot be mended. */
  ref: z.optional(CodeRef),
  source: z.string(),
  /** The current expression is `source.slice(from, to)`. */
  from: Count,
  to: Count,
  /** The method has changed since this frame began. Restarting it takes the new one. */
  outdated: z.boolean(),
  /** In the inspector, the variable at `index` is `{ handle, path: [index] }`. */
  handle: z.string(),
  /** `self`, then arguments and temporaries, then the receiver's instance variables. */
  variables: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(['self', 'temporary', 'instance']),
      className: z.string(),
      text: z.string(),
    }),
  ),
})
export type DebuggerFrame = z.infer<typeof DebuggerFrame>

/** With `version`, a request is refused as a `conflict` if the debugger has moved on since. */
export const InFrame = z.object({
  id: z.string(),
  version: z.optional(Count),
  /** The innermost, if left out. */
  frame: z.optional(Count),
})
export type InFrame = z.infer<typeof InFrame>

export const DebugStep = z.extend(InFrame, {
  action: z.enum(['into', 'over', 'through', 'restart', 'return', 'mend', 'resume', 'drop']),
  /** For `return`, an expression (nil if left out). For `mend`, the frame's whole method. */
  source: z.optional(z.string()),
})
export type DebugStep = z.infer<typeof DebugStep>

export function isOpen({ state }: Pick<DebuggerInfo, 'state'>): boolean {
  return state === 'suspended' || state === 'running'
}
