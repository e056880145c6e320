import { signal } from '@preact/signals'
import {
  type Arrangement,
  arrangeTopics,
  type TopicOrder,
} from '../../shared/client/workspace/arrange.ts'
import { isArchived, type TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { groupByProject } from '../../shared/features/inbox/projects.ts'
import { readLocal, writeLocal } from '../platform/local-text.ts'

const SORT = 'topic-order'
const GROUPED = 'topics-grouped'
export const ORDERS: [TopicOrder, string][] = [
  ['updated', 'Sort by activity'],
  ['created', 'Sort by newest'],
  ['title', 'Sort by title'],
]

/** Only the order outlasts a reload: a forgotten filter would hide topics that need a human. */
export const arrangement = signal<Arrangement>({
  sort: ORDERS.find(([order]) => order === readLocal(SORT))?.[0] ?? 'updated',
})

export function arrange(changes: Arrangement): void {
  arrangement.value = { ...arrangement.peek(), ...changes }
  if (changes.sort) writeLocal(SORT, changes.sort)
}

export const grouped = signal(readLocal(GROUPED) !== '')

export function setGrouped(on: boolean): void {
  grouped.value = on
  writeLocal(GROUPED, on ? 'yes' : '')
}

/** The topics in the order in which the list shows them. */
export function listedTopics(
  topics: readonly TopicInfo[],
): Record<'inbox' | 'archive', TopicInfo[]> {
  const shown = arrangeTopics(topics, arrangement.value)
  const inbox = shown.filter((topic) => !isArchived(topic))
  return {
    inbox: grouped.value ? groupByProject(inbox).flatMap((group) => group.topics) : inbox,
    archive: shown.filter(isArchived),
  }
}
