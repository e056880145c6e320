import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'

export const MergeSide = z.enum(['topic', 'base'])
export type MergeSide = z.infer<typeof MergeSide>

/** What one side did since the branches parted. `omitted` says why `hunks` is cut or missing. */
const Change = z.object({
  change: z.enum(['added', 'changed', 'removed']),
  hunks: z.string(),
  omitted: z.optional(z.string()),
})

export const MergeConflict = z.object({
  /** Changes with either side's text, so a choice never applies to code that nobody has seen. */
  id: z.string(),
  path: z.string(),
  /** The class or method, unless the conflict is in a file of another kind. */
  definition: z.optional(z.string()),
  topic: Change,
  base: Change,
})
export type MergeConflict = z.infer<typeof MergeConflict>

/** The side to keep, by the id of the conflict. */
export const MergeChoices = z.record(z.string(), MergeSide)
export type MergeChoices = z.infer<typeof MergeChoices>

export const MergeResult = z.object({
  /** Only `merged` has changed anything. */
  state: z.enum(['merged', 'upToDate', 'conflicts']),
  from: z.string(),
  into: z.string(),
  /** The commit that `into` is on now. */
  commit: z.string(),
  /** The first of those still to be decided, and how many more there are. */
  conflicts: z.array(MergeConflict),
  more: Count,
})
export type MergeResult = z.infer<typeof MergeResult>
