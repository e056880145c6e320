import type { VNode } from 'preact'
import { WEB_FEATURES } from '../features/index.ts'
import type { Route } from '../slots/feature.ts'
import { NotFound } from '../status/welcome.tsx'
import { TopicScreen } from '../topic/topic-page.tsx'

const ROUTES: Route[] = [
  ...WEB_FEATURES.flatMap(({ routes = [] }) => routes),
  [/^\/topics\/([\w-]+)(?:\/(\w+))?$/, (id, tab) => <TopicScreen key={id} id={id} tab={tab} />],
]

/** What fills the main pane at `path`. */
export function RoutedPage({ path }: { path: string }): VNode {
  for (const [pattern, page] of ROUTES) {
    const match = pattern.exec(path)
    if (match) return page(...match.slice(1))
  }
  return <NotFound title="There is no such page" />
}
