import type { Status } from '../../protocol/status.ts'
import { contains } from '../../support/match.ts'
import { inNaturalOrder } from '../../support/text.ts'
import { byUrgency, needsHuman, type TopicInfo } from './workspace-view.ts'

const ORDERS = {
  updated: byUrgency,
  created: (a, b) => b.createdAt - a.createdAt,
  title: (a, b) => inNaturalOrder(a.title, b.title),
} satisfies Record<string, (a: TopicInfo, b: TopicInfo) => number>

export type TopicOrder = keyof typeof ORDERS

export interface Arrangement {
  /** By default `updated`, which puts those that ask, failed or are pinned first. */
  readonly sort?: TopicOrder
  /** Text that the title must contain. */
  readonly filter?: string
  /** `waitingForHuman` stands for any open approval, also one that leaves the status as it is. */
  readonly status?: Status
}

export function arrangeTopics(
  topics: readonly TopicInfo[],
  { sort = 'updated', filter = '', status }: Arrangement,
): TopicInfo[] {
  const hasStatus = (topic: TopicInfo): boolean =>
    !status || topic.status === status || (status === 'waitingForHuman' && needsHuman(topic))
  return topics
    .filter((topic) => hasStatus(topic) && contains(topic.title, filter))
    .sort(ORDERS[sort])
}
