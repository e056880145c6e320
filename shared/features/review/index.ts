import * as z from 'zod/mini'
import { Id } from '../../protocol/primitives.ts'
import { FileDiff, Review, Worktree } from './schema.ts'

export const reviewProtocol = {
  controls: {
    // In both results, `dir` is where the topic works from now on.
    addWorktree: { params: z.object({}), result: Worktree },
    removeWorktree: { params: z.object({}), result: Worktree },
  },
  queries: {
    review: { params: z.object({ topic: Id }), result: Review },
    /** `path` must be that of a changed file. */
    reviewFile: { params: z.object({ topic: Id, path: z.string() }), result: FileDiff },
  },
}
