import { controlNow } from '../../client/control-now.ts'
import type { RelayClient } from '../../client/relay-client.ts'
import { findRunner } from '../../client/workspace/find-runner.ts'
import type { TopicInfo } from '../../client/workspace/workspace-view.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { isProblem, Problem } from '../../protocol/problem.ts'
import { excerpt } from '../../support/text.ts'
import type { AgentSession } from './index.ts'

export interface SessionPlace {
  /** Needed only where the workspace has several. */
  readonly runner?: string | undefined
  readonly agent: string
  readonly dir: string
}

export interface SessionImport extends SessionPlace {
  /** Its id, or the start of the id of one that the agent lists. */
  readonly session: string
  readonly title?: string | undefined
}

/** The sessions that an agent has stored for a directory, newest first. */
export async function listSessions(
  client: RelayClient,
  { runner, agent, dir }: SessionPlace,
): Promise<AgentSession[]> {
  await client.ready()
  return client.query(findRunner(client.runners.peek(), runner).id, 'sessions', { agent, dir })
}

/** A new topic that goes on with one of an agent's own sessions, and shows its history. */
export async function importSession(
  client: RelayClient,
  { session: wanted, title, ...place }: SessionImport,
): Promise<TopicInfo> {
  const listed = await listSessions(client, place).catch((error: unknown) => {
    // An agent that cannot list its sessions may still load one.
    if (isProblem(error, 'conflict')) return []
    throw error
  })
  const { id: session, title: ownTitle } = findSession(listed, wanted.trim())
  const info = await client.createTopic({
    ...place,
    title: title ?? excerpt(ownTitle || `Session ${session}`, LIMITS.titleChars),
  })
  const topic = client.openTopic(info)
  try {
    await controlNow(client, topic, 'importSession', { session })
  } catch (error) {
    // A runner that went offline may have done it.
    if (!isProblem(error, 'offline')) await client.deleteTopic(info.id)
    throw error
  } finally {
    client.closeTopic(topic)
  }
  return client.until(() => client.topics.value.find((each) => each.id === info.id && each.session))
}

/** An id that is not listed is left for the agent to judge, since a list has only the newest. */
function findSession(listed: readonly AgentSession[], wanted: string): AgentSession {
  const exact = listed.find(({ id }) => id === wanted)
  const [first, second] = exact ? [exact] : listed.filter(({ id }) => id.startsWith(wanted))
  if (!second) return first ?? { id: wanted, title: '' }
  throw new Problem('invalid', `Several sessions start with "${wanted}". Give more of the id.`)
}
