import type { VNode } from 'preact'
import type { Route } from '../slots/feature.ts'
import { loadedFeatures } from '../slots/loaded-features.ts'
import { NotFound } from '../status/welcome.tsx'
import { TopicScreen } from '../topic/topic-page.tsx'

/** A hidden topic, such as a run's, is left to its feature. */
const TOPIC: Route = [
  /^\/topics\/(?![a-z]+--)([\w-]+)(?:\/(\w+))?$/,
  (id, tab) => <TopicScreen key={id} id={id} tab={tab} />,
]

/** What fills the main pane at `path`. */
export function RoutedPage({ path }: { path: string }): VNode | null {
  const features = loadedFeatures.value
  for (const [pattern, page] of [TOPIC, ...features.flatMap(({ routes = [] }) => routes)]) {
    const match = pattern.exec(path)
    if (match) return page(...match.slice(1))
  }
  return features.length > 0 ? <NotFound title="There is no such page" /> : null
}
