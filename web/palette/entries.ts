import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { navigate, paths } from '../state/router.ts'
import { filterByName } from '../ui/filter.ts'
import type { PaletteAction, ScopedActions } from './actions.ts'

/** Only this many topics show before anything is typed, to leave room for the actions. */
const TOPICS_AT_FIRST = 5
const MOST_TOPICS = 50

export interface PaletteEntry extends PaletteAction {
  readonly key: string
  readonly scope?: string
  readonly topic?: TopicInfo
}

/** The topics and actions that hold every word of `query`, best first. */
export function findEntries(
  query: string,
  topics: readonly TopicInfo[],
  offers: readonly ScopedActions[],
): readonly PaletteEntry[] {
  const found = filterByName(topics, ({ title }) => plain(title), plain(query))
  const shown = found.slice(0, query.trim() ? MOST_TOPICS : TOPICS_AT_FIRST).map(topicEntry)
  const actions = offers.flatMap(({ scope, actions }) =>
    actions.map((action) => ({ ...action, scope, key: `${scope} ${action.label}` })),
  )
  // Actions come first in a search, so that many matching topics cannot bury one.
  const entries: PaletteEntry[] = query.trim() ? [...actions, ...shown] : [...shown, ...actions]
  return filterByName(entries, ({ label, scope = '' }) => plain(`${label} ${scope}`), plain(query))
}

function topicEntry(topic: TopicInfo): PaletteEntry {
  return { key: topic.id, label: topic.title, topic, run: () => navigate(paths.topic(topic.id)) }
}

/** Without accents, so that "cafe" finds "Café". */
function plain(text: string): string {
  return text.normalize('NFD').replace(/[\u0300-\u036f]/g, '')
}
