import { join } from 'node:path'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import type { RunnerOptions } from '../../options.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { Baseline } from './baseline.ts'
import { changedFiles, fileDiffOf } from './compare.ts'

const MAX_LISTED = 500

export function reviewFeature(
  topic: TopicContext,
  { dataDir, report }: Pick<RunnerOptions, 'dataDir' | 'report'>,
): TopicFeature {
  const baseline = new Baseline(join(dataDir, 'review', topic.id))
  // A topic can work without a review.
  const ensure = (dir: string): Promise<void> =>
    baseline.ensure(dir).catch((error) => report(`Cannot prepare a review: ${messageOf(error)}`))

  return {
    queries: {
      async review() {
        const dir = await topic.directory()
        const { commit, candidates } = await baseline.survey(dir)
        return { dir, commit, ...(await changedFiles(dir, candidates, MAX_LISTED)) }
      },
      async reviewFile({ path }) {
        const dir = await topic.directory()
        // A device's path only picks among those found here, so it cannot lead anywhere else.
        const candidate = (await baseline.survey(dir)).candidates.find((each) => each.path === path)
        const diff = candidate && (await fileDiffOf(dir, candidate))
        if (diff) return diff
        throw new Problem('notFound', `${path} is not among the changed files. Pick one of those.`)
      },
    },
    directoryChosen: ensure,
    beforeTurn: async () => ensure(await topic.directory()),
    erased: () => baseline.erase(),
  }
}
