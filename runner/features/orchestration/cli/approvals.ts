import type { RelayClient } from '../../../../shared/client/relay-client.ts'
import type { TopicClient } from '../../../../shared/client/topic/topic-client.ts'
import type { TopicInfo } from '../../../../shared/client/workspace/workspace-view.ts'
import type { RunHandle } from '../../../../shared/features/orchestration/run-handle.ts'
import type { RunNode } from '../../../../shared/features/orchestration/schema.ts'
import type { Output } from '../../../cli/terminal/output.ts'
import { canAsk } from '../../../cli/terminal/question.ts'
import { oneLine } from '../../../cli/terminal/text.ts'
import { howToAnswer } from '../../../cli/topic-view.ts'
import { askApproval } from '../../../cli/transcript/ask.ts'
import type { Progress } from './progress.ts'

interface Question {
  readonly topic: TopicInfo
  readonly id: string
  readonly title: string
  readonly isQuestion?: boolean
}

/** Asks each approval of a run's topics, one at a time, or says how to answer it. */
export async function handleApprovals(
  client: RelayClient,
  run: RunHandle,
  { out, progress, signal }: { out: Output; progress: Progress; signal: AbortSignal },
): Promise<never> {
  const seen = new Set<string>()
  const keyOf = ({ topic, id }: Question): string => `${topic.id} ${id}`
  const next = (): Question | undefined =>
    questionsOf(client, run).find((question) => !seen.has(keyOf(question)))
  for (;;) {
    const question = await client.until(next, signal)
    const { topic, title } = question
    seen.add(keyOf(question))
    if (canAsk() && !out.json) {
      await progress.pausedFor(() => ask(openWhileAtWork(client, run, topic), question, out))
    } else {
      out.note(
        `${oneLine(topic.title)} asks: ${oneLine(title)}\n${howToAnswer(topic.id, question)}`,
      )
    }
  }
}

function questionsOf(client: RelayClient, run: RunHandle): Question[] {
  const topics = new Set(run.status.value?.nodes.map(({ topic }) => topic))
  return client.topics.value
    .filter(({ id }) => topics.has(id))
    .flatMap((topic) => topic.approvals.map((approval) => ({ topic, ...approval })))
}

/** Keeps the topic open while it works, so that the refusal of an answer can still arrive. */
function openWhileAtWork(client: RelayClient, run: RunHandle, info: TopicInfo): TopicClient {
  const topic = client.openTopic(info)
  const isAtWork = ({ topic, state }: RunNode): boolean => topic === info.id && state === 'running'
  const close = (): void => client.closeTopic(topic)
  run.topic.until(() => !run.status.value?.nodes.some(isAtWork)).then(close, close)
  return topic
}

async function ask(topic: TopicClient, question: Question, out: Output): Promise<void> {
  // A topic that stops working before it has loaded has nothing left to ask.
  await topic.ready().catch(() => {})
  const approval = topic.head.peek().approvals?.find(({ id }) => id === question.id)
  if (!approval) return
  out.note(`${oneLine(question.topic.title)} asks:`)
  await askApproval(topic, approval, out)
}
