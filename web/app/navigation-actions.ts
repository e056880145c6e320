import type { RelayClient } from '../../shared/client/relay-client.ts'
import { arrangeTopics } from '../../shared/client/workspace/arrange.ts'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { SEARCH_CHARS } from '../../shared/features/search/schema.ts'
import type { PaletteAction } from '../palette/actions.ts'
import { focusOn } from '../palette/focus.ts'
import { SHORTCUTS } from '../palette/shortcuts.ts'
import { navigate, path, paths } from '../state/router.ts'
import { waitingTopics } from '../status/waiting.ts'
import { arrange, listedTopics } from '../topic-list/arrangement.ts'
import { toast } from '../ui/toast.tsx'

const NONE_LISTED = 'The list shows no topic.'

/** The actions that lead from one place in the app to another. */
export function navigationActions(client: RelayClient): PaletteAction[] {
  const listed = (): TopicInfo[] => listedTopics(client.topics.peek()).inbox
  // Sorted by age, because an order that changes with activity could skip a topic for ever.
  const waiting = (): TopicInfo[] => arrangeTopics(waitingTopics(client), { sort: 'created' })
  return [
    { ...SHORTCUTS.newTopic, run: () => navigate(paths.newTopic) },
    { ...SHORTCUTS.waiting, run: () => openNext(waiting(), 'No topic needs you.') },
    { ...SHORTCUTS.next, run: () => openNext(listed(), NONE_LISTED) },
    { ...SHORTCUTS.previous, run: () => openNext(listed().reverse(), NONE_LISTED) },
    { ...SHORTCUTS.search, run: () => focusSearch() },
  ]
}

function openNext(topics: readonly TopicInfo[], ifNone: string): void {
  const at = topics.findIndex(({ id }) => path.peek().startsWith(paths.topic(id)))
  const next = topics[at + 1] ?? topics[0]
  if (!next) {
    toast(ifNone)
    return
  }
  const href = paths.topic(next.id)
  navigate(href)
  document.querySelector(`.sidebar a[href="${href}"]`)?.scrollIntoView({ block: 'nearest' })
}

export function focusSearch(text?: string): void {
  if (text) arrange({ filter: text.slice(0, SEARCH_CHARS) })
  focusOn('.sidebar input[type="search"]', () => navigate(paths.home))
}
