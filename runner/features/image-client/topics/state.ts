import type { RelayClient } from '../../../../shared/client/relay-client.ts'
import type { TopicClient } from '../../../../shared/client/topic/topic-client.ts'
import { type Failure, failureOf } from '../../../../shared/client/workspace/attention.ts'
import { findTopic } from '../../../../shared/client/workspace/find-topic.ts'
import {
  isArchived,
  isHiddenByRun,
  type TopicInfo,
} from '../../../../shared/client/workspace/workspace-view.ts'
import { type GoalState, stateOf } from '../../../../shared/features/goals/schema.ts'
import type { Approval } from '../../../../shared/protocol/entries.ts'
import type { TopicCard } from '../../../../shared/protocol/head.ts'
import { isProblem, Problem } from '../../../../shared/protocol/problem.ts'
import type { Status } from '../../../../shared/protocol/status.ts'

/** What a `PharoRelayTopic` knows of its topic. */
export interface TopicState {
  /** Replies and events can overtake each other, so the image keeps the state with the highest. */
  readonly stamp: number
  readonly id: string
  readonly title: string
  readonly agent: string
  readonly status: Status
  readonly failure: Failure | undefined
  readonly url: string
  readonly isListed: boolean
  readonly approvals: readonly ApprovalState[]
  readonly goal?: string
  readonly goalId?: string
  readonly goalState?: GoalState
  readonly goalResult?: string
}

interface ApprovalState extends Pick<Approval, 'id' | 'title' | 'options'> {
  readonly detail: string
  readonly isQuestion: boolean
}

/** Starts from the time, so that it also rises from one run of the runner to the next. */
let lastStamp = Date.now() * 1000

export function requireRelay(client: RelayClient): void {
  if (client.state.value.phase === 'online') return
  throw new Problem('offline', 'The runner cannot reach its relay. Try again once it is back.')
}

/** Keeps the topic of that id or title open while `work` runs. */
export async function withTopic<T>(
  client: RelayClient,
  name: string,
  signal: AbortSignal,
  work: (topic: TopicClient) => Promise<T>,
): Promise<T> {
  requireRelay(client)
  const topic = client.openTopic(findTopic(client.allTopics.peek(), name))
  try {
    await topic.ready(signal)
    return await work(topic)
  } finally {
    client.closeTopic(topic)
  }
}

export async function readState(
  client: RelayClient,
  info: TopicInfo,
  signal: AbortSignal,
): Promise<TopicState> {
  const { id, title, agent, status, goal } = info
  return {
    stamp: ++lastStamp,
    id,
    title,
    agent,
    status,
    failure: failureOf(info),
    url: new URL(`/topics/${id}`, client.url).href,
    isListed: !isArchived(info) && !isHiddenByRun(info),
    ...(goal && {
      goal: goal.text,
      goalId: goal.id,
      goalState: stateOf(goal),
      goalResult: goal.result,
    }),
    approvals: (await readApprovals(client, info, signal)).map(approvalState),
  }
}

/** The state once the list, which has a socket of its own, agrees with the topic. */
export async function readCurrentState(
  client: RelayClient,
  topic: TopicClient,
  signal: AbortSignal,
): Promise<TopicState> {
  const progressOf = (card: TopicCard | undefined): string =>
    JSON.stringify([card?.turn, card?.lastTurn?.id, card?.goal, card?.approvals.length])
  const info = await topic.until(() => {
    const listed = client.allTopics.value.find(({ id }) => id === topic.id)
    return progressOf(listed) === progressOf(topic.head.value.card) && listed
  }, signal)
  return readState(client, info, signal)
}

/** Reports every topic, and then those that change. `ids` tells which ones still exist. */
export async function watchStates(
  client: RelayClient,
  signal: AbortSignal,
  report: (news: { stamp: number; ids: string[]; topics: TopicState[] }) => void,
): Promise<never> {
  let reported: readonly TopicInfo[] | undefined
  for (;;) {
    const all = await client.until(() => {
      requireRelay(client)
      return client.allTopics.value !== reported && client.allTopics.value
    }, signal)
    const stamp = ++lastStamp
    const known = new Set(reported)
    const changed = all.filter((info) => !known.has(info))
    const topics = await Promise.all(changed.map((info) => readState(client, info, signal)))
    report({ stamp, ids: all.map(({ id }) => id), topics })
    reported = all
  }
}

/** The list has only the approvals' titles. Their options are in the topic's head. */
async function readApprovals(
  client: RelayClient,
  info: TopicInfo,
  signal: AbortSignal,
): Promise<Approval[]> {
  if (info.approvals.length === 0) return []
  const isListed = ({ id }: Approval): boolean => info.approvals.some((each) => each.id === id)
  try {
    return await withTopic(client, info.id, signal, (topic) =>
      topic.until(() => {
        const found = (topic.head.value.approvals ?? []).filter(isListed)
        const isOutdated = !client.allTopics.value.includes(info)
        return (found.length === info.approvals.length || isOutdated) && found
      }, signal),
    )
  } catch (error) {
    if (isProblem(error, 'notFound')) return []
    throw error
  }
}

function approvalState({ id, title, options, input, content, question }: Approval): ApprovalState {
  const texts = content.map((part) => (part.type === 'text' ? part.body.text : undefined))
  const hasMore =
    input?.whole !== undefined || content.some((part) => part.type !== 'text' || part.body.whole)
  const more = hasMore && 'There is more to this request. See it in the web app.'
  const detail = [input?.text, ...texts, more].filter(Boolean).join('\n\n')
  return { id, title, options, detail, isQuestion: question !== undefined }
}
