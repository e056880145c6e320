import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'

export const ChangedFile = z.object({
  /** From the topic's directory, with `/` on every system. */
  path: z.string(),
  change: z.enum(['added', 'changed', 'removed', 'renamed']),
  /** Where a renamed file was. */
  from: z.optional(z.string()),
  /** Lines. Both are 0 where the diff is omitted. */
  added: Count,
  removed: Count,
  /** Why there are no lines to show, in words. */
  omitted: z.optional(z.string()),
  /** Changes whenever the file does. */
  version: z.string(),
})
export type ChangedFile = z.infer<typeof ChangedFile>

export const Review = z.object({
  dir: z.string(),
  /** The commit that the files are compared with, where that is what they are compared with. */
  commit: z.optional(z.string()),
  files: z.array(ChangedFile),
  /** How many more files may have changed than are listed. */
  more: Count,
  /** Why the list may lack some of the topic's changes. */
  caveat: z.optional(z.string()),
})
export type Review = z.infer<typeof Review>

export const FileDiff = z.extend(ChangedFile, { hunks: z.string() })
export type FileDiff = z.infer<typeof FileDiff>

export const Worktree = z.object({ dir: z.string(), repository: z.string(), branch: z.string() })
export type Worktree = z.infer<typeof Worktree>
