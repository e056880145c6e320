import * as z from 'zod/mini'
import { Id } from '../../protocol/primitives.ts'
import { FileDiff, Review, Worktree } from './schema.ts'

const Name = z.optional(z.string())

export const reviewProtocol = {
  controls: {
    // In both results, `dir` is where the topic works from now on.
    addWorktree: { params: z.object({ base: Name, branch: Name }), result: Worktree },
    removeWorktree: { params: z.object({}), result: Worktree },
  },
  queries: {
    /** The branches that a worktree of `dir` can start from. None outside a repository. */
    branches: {
      params: z.object({ dir: z.string() }),
      result: z.object({ branches: z.array(z.string()), current: Name }),
    },
    review: { params: z.object({ topic: Id }), result: Review },
    /** `path` must be that of a changed file. */
    reviewFile: { params: z.object({ topic: Id, path: z.string() }), result: FileDiff },
  },
}
