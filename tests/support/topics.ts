import type { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import { describeItem } from '../../shared/transcript/describe.ts'

/** Creates a topic for the scripted agent, and opens it. */
export async function newTopic(client: RelayClient, title = 'Topic', fields = {}) {
  const info = await client.createTopic({ title, agent: 'scripted', ...fields })
  return { info, dir: info.dir as string, topic: await openTopic(client, info) }
}

export async function openTopic(client: RelayClient, address: { id: string; runner: string }) {
  const topic = client.openTopic(address)
  await topic.ready()
  return topic
}

/** Sends a prompt, and waits for its turn to end. */
export async function runTurn(topic: TopicClient, text: string) {
  const sent = topic.prompt(text)
  await sent.settled
  return topic.turnEnd(sent.id)
}

export function textsOf(topic: TopicClient, kind: string) {
  return topic.items.value.filter((item) => item.kind === kind).map(describeItem)
}

/** Waits until this many approvals are open, and returns them. */
export function openApprovals(topic: TopicClient, count = 1) {
  return topic.until(() => {
    const approvals = topic.head.value.approvals ?? []
    return approvals.length === count && approvals
  })
}
