import * as z from 'zod/mini'
import { Id } from './primitives.ts'

/** Whom a prompt is being typed for: a topic, or the agent and place of one that is yet to be made. */
export const TypingTarget = z.union([
  z.object({ topic: Id }),
  z.object({ agent: z.string(), dir: z.optional(z.string()), worktree: z.optional(z.boolean()) }),
])
export type TypingTarget = z.infer<typeof TypingTarget>

/** What is inside the seal of a `typing` frame. Its time keeps the relay from repeating it. */
export const Typing = z.object({ device: Id, at: z.number(), target: TypingTarget })
export type Typing = z.infer<typeof Typing>
