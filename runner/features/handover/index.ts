import { existsSync } from 'node:fs'
import type { AgentSession } from '../../../shared/features/handover/index.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { QueryParams } from '../../../shared/protocol/queries.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { excerpt } from '../../../shared/support/text.ts'
import { defineFeature, type RunnerContext, type RunnerHooks } from '../../core/feature.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { TopicSession } from './topic-session.ts'

/** Lists an agent's own sessions, takes one over, and hands a topic's over to a terminal. */
export const handover = defineFeature({ name: 'handover', start: handoverHooks })

function handoverHooks(runner: RunnerContext): RunnerHooks {
  const sessions = new Map<TopicContext, TopicSession>()
  /** One at a time, so that two topics cannot both find a session free. */
  const imports = new Serial()

  const ownerOf = (id: string): TopicContext | undefined =>
    [...sessions].find(([, session]) => session.id === id)?.[0]

  async function list({ agent, dir: wanted }: QueryParams<'sessions'>): Promise<AgentSession[]> {
    const dir = await runner.directories.workplace(wanted)
    if (!existsSync(dir)) throw new Problem('notFound', `There is no folder ${dir}. Pick another.`)
    const stored = await runner.agents.sessions({ agent, dir })
    return stored
      .filter(({ cwd }) => cwd === dir)
      .map(({ sessionId, title, updatedAt }) => ({
        id: sessionId,
        title: excerpt(title ?? '', LIMITS.titleChars),
        updatedAt: updatedAt ?? undefined,
        topic: ownerOf(sessionId)?.id,
      }))
      .sort((one, other) => (other.updatedAt ?? '').localeCompare(one.updatedAt ?? ''))
  }

  function refuseIfOwned(id: string): void {
    const title = ownerOf(id)?.card().title
    if (title === undefined) return
    throw new Problem('conflict', `The topic "${title}" has this session already. Go on there.`)
  }

  function forTopic(topic: TopicContext): TopicFeature {
    const session = new TopicSession(topic, runner)
    sessions.set(topic, session)
    return {
      controls: {
        importSession: ({ session: id }, by) =>
          imports.run(() => {
            refuseIfOwned(id)
            return topic.whileIdle('import a session', () => session.adopt(id, by))
          }),
        handOver: async (_, by) => ({
          session: await topic.whileIdle('hand the session over', () => session.handOver(by)),
        }),
        async takeBack() {
          if (!topic.card().handedOver) return
          await topic.whileIdle('take the session back', () => session.takeBack())
        },
      },
      admit: () => session.takeBack(),
      admitAgent: () => session.takeBack(),
      mayStartEarly: () => session.isFree(),
      directoryChosen: () => session.describe(),
      recorded({ kind }) {
        // Each change of the session comes with one of these, so the card shares its row.
        if (kind === 'turnEnd' || kind === 'system') session.describe()
      },
      stop() {
        session.stop()
        sessions.delete(topic)
      },
    }
  }

  return { queries: { sessions: list }, forTopic }
}
