import { defineFeature } from '../../core/feature.ts'
import { AGENT_SOURCE } from '../../topics/approvals.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicDeps } from '../../topics/deps.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { listDirectories } from './listing.ts'
import { lostDirectoryFeature } from './lost-directory.ts'

const FRESH_START = 'The next prompt starts a new conversation with the agent.'

/** Renames and resets a topic, and gives it another agent or directory. */
export const lifecycle = defineFeature({
  name: 'lifecycle',
  // A prompt that these refuse must not restart the agent.
  after: ['worktrees', 'goals'],
  start: (runner) => ({
    queries: { directories: ({ dir }) => listDirectories(runner.directories, dir) },
    forTopic: (topic) => [lifecycleFeature(topic, runner), lostDirectoryFeature(topic)],
  }),
})

function lifecycleFeature(
  topic: TopicContext,
  { agents, directories }: Pick<TopicDeps, 'agents' | 'directories'>,
): TopicFeature {
  const { recorder } = topic

  async function endConversation(): Promise<void> {
    topic.approvals.closeAll('cancelled', AGENT_SOURCE)
    await topic.agent.forget()
    recorder.setHead({ plan: [] })
  }

  return {
    controls: {
      rename: ({ title }) => amendCard(recorder, { title }),
      setAgent: ({ agent: wanted }, by) =>
        topic.whileIdle('change the agent', async () => {
          const agent = await agents.resolve(wanted)
          if (agent === recorder.head.card?.agent) return
          await endConversation()
          amendCard(recorder, { agent })
          postNotice(recorder, 'info', `${by.name} changed the agent to ${agent}. ${FRESH_START}`)
        }),
      setDirectory: ({ dir: wanted }, by) =>
        topic.whileIdle('change the directory', async () => {
          const dir = await directories.choose({ id: topic.id, title: '' }, wanted)
          if (dir === recorder.head.card?.dir) return
          await topic.moveTo(dir)
          // Questions about exports were about the old directory's files.
          topic.approvals.closeAll('cancelled')
          await endConversation()
          postNotice(recorder, 'info', `${by.name} changed the directory to ${dir}. ${FRESH_START}`)
        }),
      reset: (_, by) =>
        topic.whileIdle('reset the topic', async () => {
          await endConversation()
          amendCard(recorder, { goal: undefined }, 'reset')
          topic.alerts.dismissOutcome()
          postNotice(recorder, 'info', `${by.name} reset the topic. ${FRESH_START}`)
        }),
    },
  }
}
