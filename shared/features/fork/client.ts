import { controlNow, runnerOffline } from '../../client/control-now.ts'
import type { RelayClient } from '../../client/relay-client.ts'
import type { TopicClient } from '../../client/topic/topic-client.ts'
import type { TopicInfo } from '../../client/workspace/workspace-view.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { Problem } from '../../protocol/problem.ts'
import { headOf } from '../../support/text.ts'

export interface ForkOptions {
  /** The id of the last prompt to keep. By default, the latest whose turn has ended. */
  readonly turn?: string | undefined
  readonly title?: string | undefined
  /** Takes the request back, unless the runner already has it. */
  readonly signal?: AbortSignal | undefined
}

export function titleOfFork(title: string): string {
  return headOf(`(Fork) ${title}`, LIMITS.titleChars)
}

/** A new topic that goes on from a finished exchange, with the agent's memory up to there. */
export async function forkTopic(
  client: RelayClient,
  topic: TopicClient,
  options: ForkOptions = {},
): Promise<TopicInfo> {
  const { signal } = options
  await Promise.all([client.ready(signal), topic.ready(signal)])
  const card = await topic.until(() => topic.head.value.card, signal)
  const { turn = card.lastTurn?.id, title = titleOfFork(card.title) } = options
  if (turn === undefined) {
    throw new Problem('conflict', 'This topic has no finished exchange yet. Copy it instead.')
  }
  const { id } = await controlNow(client, topic, 'fork', { turn, title }, signal)
  return client.until(() => {
    const fork = client.topics.value.find((info) => info.id === id)
    if (fork || client.isRunnerOnline(topic.runner)) return fork
    throw runnerOffline('see whether the fork was made')
  }, signal)
}
