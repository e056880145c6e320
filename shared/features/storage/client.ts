import { requireRunner } from '../../client/control-now.ts'
import type { RelayClient } from '../../client/relay-client.ts'
import type { TopicAddress } from '../../client/topic/topic-client.ts'
import { isArchived, type TopicInfo } from '../../client/workspace/workspace-view.ts'
import { messageOf } from '../../protocol/problem.ts'
import type { TopicSizes } from './schema.ts'
import { storageUse, topicSizes } from './usage.ts'

export const DEFAULT_OFFLOAD_DAYS = 30
const DAY_MS = 24 * 3_600_000

export interface OffloadOptions {
  /** These topics, archived or not, in place of the old archived ones. */
  readonly topics?: readonly TopicInfo[]
  /** How long an archived topic must have been quiet. By default, 30 days. */
  readonly olderThanDays?: number
  onProgress?(done: number, total: number): void
  /** Stops after the topic under way. */
  readonly signal?: AbortSignal
}

export interface Offloaded {
  readonly topic: TopicInfo
  /** Bytes freed at the relay. */
  readonly freed: number
  /** Why it was left at the relay, if it was. */
  readonly error?: string
}

/** The archived topics that have been quiet for `days` and can be freed, the oldest first. */
export function offloadable(client: RelayClient, sizes: TopicSizes, days: number): TopicInfo[] {
  const quietSince = client.membership.platform.clock.now() - days * DAY_MS
  return client.allTopics
    .peek()
    .filter((topic) => isArchived(topic) && (days === 0 || topic.updatedAt <= quietSince))
    .filter(({ id }) => sizes[id]?.freeable)
    .reverse()
}

/**
 * Has each topic's runner save its transcript and free it at the relay. A topic that fails does
 * not stop the others. It is safe to interrupt, and to repeat.
 */
export async function offloadTopics(
  client: RelayClient,
  { topics, olderThanDays = DEFAULT_OFFLOAD_DAYS, onProgress, signal }: OffloadOptions = {},
): Promise<Offloaded[]> {
  await storageUse(client)
  const before = await topicSizes(client)
  const chosen = topics ?? offloadable(client, before, olderThanDays)
  const errors = new Map<string, string>()
  for (const [done, topic] of chosen.entries()) {
    signal?.throwIfAborted()
    onProgress?.(done, chosen.length)
    await move(client, topic, false).catch((error) => errors.set(topic.id, messageOf(error)))
  }
  const after = await topicSizes(client)
  return chosen.map((topic) => {
    const error = errors.get(topic.id)
    const freed = (before[topic.id]?.bytes ?? 0) - (after[topic.id]?.bytes ?? 0)
    return error ? { topic, freed: 0, error } : { topic, freed: Math.max(0, freed) }
  })
}

/** Puts an offloaded transcript back at the relay, where it can be read without its runner. */
export function bringBack(client: RelayClient, topic: TopicAddress): Promise<void> {
  return move(client, topic, true)
}

async function move(client: RelayClient, topic: TopicAddress, back: boolean): Promise<void> {
  requireRunner(client, topic.runner)
  let ticket: string | undefined
  do {
    ticket = (await client.query(topic.runner, 'offload', { topic: topic.id, back, ticket })).ticket
  } while (ticket)
}
