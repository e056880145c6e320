import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { navigate, paths } from '../state/router.ts'
import { filterByName } from '../ui/filter.ts'
import type { Action, Offer } from './actions.ts'

/** Before anything is typed, these leave room for the actions. */
const TOPICS_AT_FIRST = 5
const MOST_TOPICS = 50

export interface Entry extends Action {
  readonly key: string
  readonly scope?: string
  readonly topic?: TopicInfo
}

/** The topics and actions that hold every word of `query`, best first. */
export function findEntries(
  query: string,
  topics: readonly TopicInfo[],
  offers: readonly Offer[],
): readonly Entry[] {
  const found = filterByName(topics, ({ title }) => plain(title), plain(query))
  const shown = found.slice(0, query.trim() ? MOST_TOPICS : TOPICS_AT_FIRST).map(topicEntry)
  const actions = offers.flatMap(({ scope, actions }) =>
    actions.map((action) => ({ ...action, scope, key: `${scope} ${action.label}` })),
  )
  // An action is found by its name however many topics mention it.
  const entries: Entry[] = query.trim() ? [...actions, ...shown] : [...shown, ...actions]
  return filterByName(entries, ({ label, scope = '' }) => plain(`${label} ${scope}`), plain(query))
}

function topicEntry(topic: TopicInfo): Entry {
  return { key: topic.id, label: topic.title, topic, run: () => navigate(paths.topic(topic.id)) }
}

/** Without accents, so that "cafe" finds "Café". */
function plain(text: string): string {
  return text.normalize('NFD').replace(/[\u0300-\u036f]/g, '')
}
