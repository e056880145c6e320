import { hiddenTopicId, RUNNER_TOPIC } from '../protocol/kinds.ts'
import type { RelayClient } from './relay-client.ts'
import type { TopicClient } from './topic/topic-client.ts'

/** Opens a runner topic, and creates it on first use. Pair each call with `closeTopic`. */
export function openRunnerTopic(client: RelayClient, runner: string): TopicClient {
  const id = hiddenTopicId(RUNNER_TOPIC, runner)
  const topic = client.openTopic({ id, runner })
  if (!client.hiddenTopics.peek().some((each) => each.id === id)) {
    topic.send({
      type: 'create',
      draft: { kind: RUNNER_TOPIC, title: 'Desk', agent: '', packages: [] },
    })
  }
  return topic
}
