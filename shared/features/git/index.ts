import * as z from 'zod/mini'
import { Id } from '../../protocol/primitives.ts'
import { Commit, GitStatus, NewCommit, NewPullRequest, PullRequest, Push } from './schema.ts'

export const gitProtocol = {
  controls: {
    gitCommit: { params: NewCommit, result: Commit },
    gitFetch: { params: z.object({}), result: GitStatus },
    gitPush: { params: z.object({}), result: Push },
    /** Pushes the branch and opens a pull request, unless it has one. */
    openPullRequest: { params: NewPullRequest, result: PullRequest },
  },
  queries: {
    /** Null outside a repository. */
    gitStatus: { params: z.object({ topic: Id }), result: z.nullable(GitStatus) },
    pullRequest: { params: z.object({ topic: Id }), result: PullRequest },
  },
}
