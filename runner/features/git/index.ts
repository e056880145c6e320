import { describeCommit, describePush } from '../../../shared/features/git/describe.ts'
import { GitStatus } from '../../../shared/features/git/schema.ts'
import type { Author } from '../../../shared/protocol/primitives.ts'
import { defineFeature } from '../../core/feature.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { type IcebergApi, iceberg } from '../iceberg/index.ts'
import type { Checkout } from './checkout.ts'
import { commit } from './commit.ts'
import { findPullRequest, openPullRequest } from './pull-request.ts'
import { fetchRemote, push } from './remote.ts'
import { TopicGit } from './topic-git.ts'

const MAX_LISTED = 500

interface GitApi {
  /** Brings the cards up to date, of this topic and of the others on its repository. */
  refresh(topic: TopicContext): Promise<void>
}

/** Status, commits, pushes and pull requests, without the agent. */
export const git = defineFeature({
  name: 'git',
  needs: { iceberg },
  // The files are counted once the template is copied and the image's changes are exported.
  after: ['template', 'worktrees', 'sync'],
  start(_, { iceberg }) {
    const topics = new Map<TopicContext, TopicGit>()
    const api: GitApi = {
      async refresh(topic) {
        const others = [...topics].filter(([other]) => other !== topic && areRelated(topic, other))
        await topics.get(topic)?.refresh()
        // There may be many, and nobody is waiting for them.
        void (async () => {
          for (const [, other] of others) await other.refresh()
        })()
      },
    }
    return {
      api,
      forTopic(topic) {
        const repository = new TopicGit(topic)
        topics.set(topic, repository)
        return {
          ...gitFeature(topic, repository, api, iceberg),
          stop: () => void topics.delete(topic),
        }
      },
    }
  },
})

function areRelated(...topics: [TopicContext, TopicContext]): boolean {
  const [one, other] = topics.map(({ recorder: { head } }) => {
    return head.card?.worktree?.repository ?? head.card?.dir
  })
  return one === other
}

function gitFeature(
  topic: TopicContext,
  repository: TopicGit,
  api: GitApi,
  iceberg: IcebergApi,
): TopicFeature {
  const note = (by: Author, text: string): void =>
    postNotice(topic.recorder, 'info', `${text} (${by.name})`)

  /** Even one that fails may have pushed or fetched. */
  async function withRemote<T>(work: (checkout: Checkout) => Promise<T>): Promise<T> {
    return work(await repository.require()).finally(() => api.refresh(topic))
  }

  return {
    queries: {
      async gitStatus() {
        // During a turn the files change all the time, and the card waits for its end.
        const checkout = await repository.read({ quietly: topic.isBusy() })
        return checkout ? statusOf(checkout) : null
      },
      pullRequest: async () => findPullRequest(await repository.require()),
    },
    controls: {
      gitCommit: (params, by) =>
        topic.whileIdle('commit', async () => {
          const made = await commit(await repository.require(), params)
          note(by, describeCommit(made))
          iceberg.follow(topic)
          await api.refresh(topic)
          return made
        }),
      async gitFetch() {
        await withRemote(fetchRemote)
        return statusOf(await repository.require())
      },
      async gitPush(_, by) {
        const pushed = await withRemote(push)
        if (!pushed.upToDate) note(by, describePush(pushed))
        return pushed
      },
      openPullRequest: ({ title, ...rest }) =>
        withRemote((at) => openPullRequest(at, { ...rest, title: title || topic.card().title })),
    },
    directoryChosen: () => repository.start(),
    // Before the turn's end is written, so that the card's change shares its row.
    afterTurn: async () => void (await repository.refresh()),
    // A turn whose agent failed or died has no `afterTurn`.
    turnEnded: (_, { reason }) => void (reason !== 'done' && repository.refresh()),
    // Between turns, an undo or an export says in the transcript that it has changed files.
    recorded({ kind }) {
      if (!topic.isBusy() && (kind === 'changes' || kind === 'system')) void repository.refresh()
    },
  }
}

/** Parsing drops what only the runner should know, such as a login in the remote's address. */
function statusOf(checkout: Checkout): GitStatus {
  return GitStatus.parse({ ...checkout, files: checkout.files.slice(0, MAX_LISTED) })
}
