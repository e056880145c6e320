import { join } from 'node:path'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { defineFeature } from '../../core/feature.ts'
import type { RunnerOptions } from '../../options.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { Baseline, type CandidateList } from './baseline.ts'
import { changedFiles, fileDiffOf } from './compare.ts'

export { diffContents, isBinary } from './compare.ts'
export { type FileContents, MAX_SHOWN_BYTES, readWorking, stampOf, TOO_LARGE } from './contents.ts'

const MAX_LISTED = 500
const LATE = 'Review began after some turns had run, so it cannot tell what those changed.'

/** Shows devices which files a topic has changed, and how. */
export const review = defineFeature({
  name: 'review',
  // The template's files belong to the baseline, not to the topic's changes.
  after: ['template'],
  start: (runner) => ({ forTopic: (topic) => reviewFeature(topic, runner) }),
})

function reviewFeature(
  topic: TopicContext,
  { dataDir, report }: Pick<RunnerOptions, 'dataDir' | 'report'>,
): TopicFeature {
  const baseline = new Baseline(join(dataDir, 'review', topic.id))
  const hadTurns = (): boolean => topic.card().lastTurn !== undefined
  const listCandidates = (dir: string): Promise<CandidateList> =>
    baseline.listCandidates(dir, hadTurns() || topic.isBusy())
  // A topic can work without a review.
  const ensure = (dir: string, late: boolean): Promise<void> =>
    baseline
      .ensure(dir, late)
      .catch((error) => report(`Cannot prepare a review: ${messageOf(error)}`))

  return {
    queries: {
      async review() {
        const dir = await topic.directory()
        const { commit, late, candidates } = await listCandidates(dir)
        const { files, more } = await changedFiles(dir, candidates, MAX_LISTED)
        // Every device would show an empty list as "nothing has changed".
        if (late && files.length === 0) {
          throw new Problem('notFound', `${LATE} Changes from now on will show here.`)
        }
        return { dir, commit, files, more, caveat: late ? LATE : undefined }
      },
      async reviewFile({ path }) {
        const dir = await topic.directory()
        const { candidates } = await listCandidates(dir)
        // A device's path only picks among those found here, so it cannot lead anywhere else.
        const candidate = candidates.find((each) => each.path === path)
        const diff = candidate && (await fileDiffOf(dir, candidate))
        if (diff) return diff
        throw new Problem('notFound', `${path} is not among the changed files. Pick one of those.`)
      },
    },
    directoryChosen: (dir) => ensure(dir, false),
    beforeTurn: async () => ensure(await topic.directory(), hadTurns()),
    erased: () => baseline.erase(),
  }
}
