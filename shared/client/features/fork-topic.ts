import { LIMITS } from '../../protocol/limits.ts'
import { Problem } from '../../protocol/problem.ts'
import { headOf } from '../../support/text.ts'
import type { RelayClient } from '../relay-client.ts'
import type { TopicClient } from '../topic/topic-client.ts'
import type { TopicInfo } from '../workspace/workspace-view.ts'

export interface ForkOptions {
  /** The id of the last prompt to keep. By default, the latest whose turn has ended. */
  readonly turn?: string | undefined
  readonly title?: string | undefined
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
  await Promise.all([client.ready(), topic.ready()])
  const card = await topic.until(() => topic.head.value.card)
  const { turn = card.lastTurn?.id, title = titleOfFork(card.title) } = options
  if (turn === undefined) {
    throw new Problem('conflict', 'This topic has no finished exchange yet. Copy it instead.')
  }
  const offline = 'The runner is offline. Start it with `pharo-relay runner`'
  if (!client.isRunnerOnline(topic.runner)) throw new Problem('offline', `${offline}.`)

  const finished = new AbortController()
  const made = topic
    .control('fork', { turn, title })
    .then(({ id }) =>
      client.until(() => client.topics.value.find((info) => info.id === id), finished.signal),
    )
  const lost = client
    .until(() => !client.isRunnerOnline(topic.runner), finished.signal)
    .then(() => {
      throw new Problem('offline', `${offline}, and see whether the fork was made.`)
    })
  return Promise.race([made, lost]).finally(() => finished.abort())
}
