import { newId } from '../../../shared/crypto/secrets.ts'
import type { Entry } from '../../../shared/protocol/entries.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { defineFeature } from '../../core/feature.ts'
import type { RunnerOptions } from '../../options.ts'
import type { TopicDeps } from '../../topics/deps.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { transcriptSearch } from '../search/index.ts'
import { entriesOf } from './entries.ts'
import { type ForkJob, writeFork } from './fork.ts'
import { Staging } from './staging.ts'

interface Parts extends Pick<TopicDeps, 'agents' | 'volume'> {
  /** Is given each entry that a fork copies from its source. */
  inherited(topic: string, entry: Entry): void
}

/** Copies a topic's conversation into a new topic. */
export const fork = defineFeature({
  name: 'fork',
  needs: { search: transcriptSearch },
  start: (runner, { search }) => ({
    forTopic: forkFeatures(runner, { ...runner, inherited: search.add }),
  }),
})

function forkFeatures(
  { dataDir, membership, report }: Pick<RunnerOptions, 'dataDir' | 'membership' | 'report'>,
  { agents, volume, inherited }: Parts,
): (topic: TopicContext) => TopicFeature {
  const staging = new Staging(dataDir, volume, membership.platform.clock)
  const topics = new Map<string, TopicContext>()
  /** Each fork holds a transcript and an agent process, so only one runs at a time. */
  const forks = new Serial()

  async function createFork(job: ForkJob): Promise<{ id: string }> {
    const id = newId()
    const items = await staging.raise(id, (target) => writeFork(job, target))
    job.source.load(id)
    const target = topics.get(id)
    if (!target) throw new Problem('storage', "The fork could not be opened. See the runner's log.")
    for (const item of items) for (const entry of entriesOf(item)) inherited(id, entry)
    // Review and sync record their starting point on a move. If that fails, the fork still works.
    await target.moveTo(target.card().dir).catch((error) => report(messageOf(error)))
    return { id }
  }

  return (source) => {
    const stopping = new AbortController()
    const { signal } = stopping
    topics.set(source.id, source)
    return {
      controls: {
        fork(params, by) {
          const run = (): Promise<{ id: string }> =>
            forks.run(() => createFork({ ...params, source, by, agents, membership, signal }))
          // An agent that copies its whole session must not get a prompt meanwhile.
          return source.recorder.head.forking?.reach === 'latest'
            ? source.whileIdle('fork with this agent', run)
            : run()
        },
      },
      stop() {
        stopping.abort(new Problem('conflict', 'The topic was closed, so no fork was made.'))
        topics.delete(source.id)
      },
    }
  }
}
