import { describeMerge } from '../../../shared/features/merge/describe.ts'
import type { MergeChoices, MergeResult, MergeSide } from '../../../shared/features/merge/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { defineFeature } from '../../core/feature.ts'
import { Git } from '../../system/processes/git.ts'
import { isInside } from '../../topics/directories.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { git as gitFeature } from '../git/index.ts'
import { iceberg } from '../iceberg/index.ts'
import { currentBranch, Worktrees, worktreeChanges } from '../worktrees/index.ts'
import { mergeBranches } from './merge.ts'

/** Updates a topic's worktree from its base, and merges it back. */
export const merge = defineFeature({
  name: 'merge',
  needs: { git: gitFeature, iceberg },
  start(runner, { git, iceberg }) {
    const worktrees = new Worktrees(runner, runner.directories)
    const topics = new Set<TopicContext>()

    function topicsIn(checkout: string): TopicContext[] {
      return [...topics].filter(({ recorder }) => {
        const { dir, worktree } = recorder.head.card ?? {}
        // Worktrees lie in the root, which may itself be the main checkout.
        return dir !== undefined && isInside(checkout, dir) && checkout !== worktree?.repository
      })
    }

    async function run(
      topic: TopicContext,
      into: MergeSide,
      choices: MergeChoices = {},
    ): Promise<MergeResult> {
      const made = await worktrees.around(await topic.directory())
      if (!made) throw new Problem('notFound', 'This topic has no worktree, so it has no base.')
      const base = made.base ?? (await currentBranch(new Git(made.repository)))
      if (!base) {
        throw new Problem('conflict', `${made.repository} is on no branch. Switch it to the base.`)
      }
      async function checkCheckout(dir: string): Promise<void> {
        const affected = topicsIn(await runner.directories.choose({ id: '', title: '' }, dir))
        const busy = affected.find((other) => other !== topic && other.isBusy())
        if (!busy) return
        const cause = `The topic "${busy.card().title}" is working in ${dir}.`
        throw new Problem('conflict', `${cause} Merge when its turn has ended.`)
      }
      const request = { dir: made.path, base, into, choices, checkCheckout }
      const result = await worktreeChanges.run(() => mergeBranches(request))
      if (result.state !== 'merged') return result
      postNotice(topic.recorder, 'info', describeMerge(result))
      iceberg.follow(topic)
      await git.refresh(topic)
      return result
    }

    return {
      forTopic(topic) {
        topics.add(topic)
        return {
          controls: {
            updateFromBase: ({ choices }) =>
              topic.whileIdle('update from the base', () => run(topic, 'topic', choices)),
            mergeIntoBase: ({ choices }) =>
              topic.whileIdle('merge', () => run(topic, 'base', choices)),
          },
          stop: () => void topics.delete(topic),
        }
      },
    }
  },
})
