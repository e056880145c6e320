import type { RelayClient } from '../../client/relay-client.ts'
import type { TopicClient } from '../../client/topic/topic-client.ts'
import { DESK, hiddenTopicId } from '../../protocol/kinds.ts'

/** Opens a runner's desk, and founds it on first use. Pair each call with `closeTopic`. */
export function openDesk(client: RelayClient, runner: string): TopicClient {
  const id = hiddenTopicId(DESK, runner)
  const desk = client.openTopic({ id, runner })
  if (!client.hiddenTopics.peek().some((topic) => topic.id === id)) {
    desk.send({ type: 'create', draft: { kind: DESK, title: 'Desk', agent: '', packages: [] } })
  }
  return desk
}
