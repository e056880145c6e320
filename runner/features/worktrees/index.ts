import { existsSync } from 'node:fs'
import type { Worktree } from '../../../shared/features/review/schema.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { defineFeature } from '../../core/feature.ts'
import type { RunnerOptions } from '../../options.ts'
import { findGitDir } from '../../system/files/git-state.ts'
import { Git } from '../../system/processes/git.ts'
import { amendCard } from '../../topics/card.ts'
import { type Directories, isInside } from '../../topics/directories.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { currentBranch, listBranches } from './branches.ts'
import { type BranchChoice, worktreeSourceOf } from './source.ts'
import { type Made, Worktrees } from './worktrees.ts'

export { type Branch, currentBranch, findBranch } from './branches.ts'
export { markMoved, Worktrees } from './worktrees.ts'

const MAX_BRANCHES = 200

/** Worktrees are changed one at a time, since git fails when it finds one that is half made. */
export const worktreeChanges = new Serial()

/** Gives a topic a git worktree of its own. */
export const worktrees = defineFeature({
  name: 'worktrees',
  // A new topic's settings are checked before its worktree is made.
  after: ['settings'],
  start: (runner) => ({
    forTopic: worktreeFeatures(runner, runner.directories),
    queries: {
      async branches(params) {
        const dir = await runner.directories.choose({ id: '', title: '' }, params.dir)
        if (!existsSync(dir) || !(await findGitDir(dir))) return { branches: [] }
        const git = new Git(dir)
        const branches = (await listBranches(git)).slice(0, MAX_BRANCHES).map(({ name }) => name)
        return { branches, current: await currentBranch(git) }
      },
    },
    async checkDraft(draft, dir) {
      if (draft.worktree) await worktreeSourceOf(dir, runner.directories, draft)
      else if (draft.base !== undefined || draft.branch !== undefined) {
        throw new Problem('invalid', 'Only a worktree has a base and a branch. Ask for one too.')
      }
    },
  }),
})

/** The topics share one list, so that none removes a worktree in which another works. */
function worktreeFeatures(
  options: Pick<RunnerOptions, 'root' | 'dataDir' | 'report'>,
  directories: Directories,
): (topic: TopicContext) => TopicFeature {
  const worktrees = new Worktrees(options, directories)
  const topics = new Set<TopicContext>()

  function otherUser({ path }: Made, topic: TopicContext): TopicContext | undefined {
    return [...topics].find((other) => {
      const dir = other.recorder.head.card?.dir
      return other !== topic && dir !== undefined && isInside(path, dir)
    })
  }

  async function current(topic: TopicContext): Promise<Made> {
    const made = await worktrees.around(topic.card().dir)
    if (made) return made
    throw new Problem('notFound', 'This topic has no worktree. Add one first.')
  }

  async function add(topic: TopicContext, choice: BranchChoice): Promise<Worktree> {
    const { title } = topic.card()
    const dir = await topic.directory()
    await topic.moveTo(
      await worktreeChanges.run(() => worktrees.add({ id: topic.id, title }, dir, choice)),
    )
    await topic.agent.forget()
    const { repository, branch } = await current(topic)
    postNotice(topic.recorder, 'info', `Working in a worktree of ${repository}, on ${branch}.`)
    return { dir: topic.card().dir, repository, branch }
  }

  async function remove(topic: TopicContext): Promise<Worktree> {
    const made = await current(topic)
    const { repository, branch, origin, path } = made
    const dir = await directories.choose({ id: topic.id, title: topic.card().title }, origin)
    await worktreeChanges.run(async () => {
      const user = otherUser(made, topic)?.card().title
      if (user !== undefined) {
        const cause = `The topic "${user}" works there too. Delete or move that one first.`
        throw new Problem('conflict', `The worktree ${path} is kept. ${cause}`)
      }
      // A process that the agent left running could write between the check and the removal.
      await topic.agent.stop()
      await worktrees.remove(made)
    })
    await topic.moveTo(dir)
    await topic.agent.forget()
    postNotice(topic.recorder, 'info', `Removed the worktree. Its branch ${branch} is kept.`)
    return { dir, repository, branch }
  }

  async function relink(topic: TopicContext): Promise<void> {
    const dir = topic.recorder.head.card?.dir
    if (dir === undefined || !(await worktrees.around(dir))?.moved) return
    await worktreeChanges.run(() => worktrees.relink(dir))
  }

  return (topic) => {
    topics.add(topic)
    relink(topic).catch((error) => options.report(messageOf(error)))
    return {
      // A restored root's files may have been copied only after the runner started.
      admit: () => relink(topic),
      controls: {
        addWorktree: (choice) =>
          topic.whileIdle('add a worktree', async () => {
            const made = await worktrees.around(topic.card().dir)
            if (!made || otherUser(made, topic)) return add(topic, choice)
            throw new Problem(
              'conflict',
              `This topic already has a worktree, on ${made.branch}. Remove that one first.`,
            )
          }),
        removeWorktree: () => topic.whileIdle('remove the worktree', () => remove(topic)),
      },
      async created(draft) {
        if (draft.worktree) await add(topic, draft)
      },
      // The card follows the directory, so it is also right for a copy and after a move.
      async directoryChosen(dir) {
        const made = await worktrees.around(dir)
        const worktree = made && {
          repository: made.repository,
          branch: made.branch,
          base: made.base,
        }
        if (worktree || topic.card().worktree) amendCard(topic.recorder, { worktree })
      },
      erased() {
        topics.delete(topic)
        const dir = topic.recorder.head.card?.dir
        const removal = worktreeChanges.run(async () => {
          const made = dir === undefined ? undefined : await worktrees.around(dir)
          if (made && !otherUser(made, topic)) await worktrees.remove(made)
        })
        return removal.catch((error) => options.report(messageOf(error)))
      },
    }
  }
}
