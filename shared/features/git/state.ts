import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'

export const GitSummary = z.object({
  /** Absent while HEAD is detached. */
  branch: z.optional(z.string()),
  /** Commits, against the branch's copy on its remote, or without one, against its base. */
  ahead: Count,
  behind: Count,
  /** How many files are uncommitted. */
  changed: Count,
})
export type GitSummary = z.infer<typeof GitSummary>

export const gitState = {
  cardFields: {
    git: z.optional(GitSummary),
  },
}
