import type { VNode } from 'preact'
import { RunPage, RunsPage } from '../features/orchestration/lazy.tsx'
import { paths } from '../state/paths.ts'
import { NotFound, Welcome } from '../status/welcome.tsx'
import { lazy } from '../ui/lazy.tsx'

// It arrives while the store opens and the socket connects, before there is a topic to show.
const TopicPage = lazy<{ id: string; tab?: string }>(
  async () => (await import('../topic/topic-page.tsx')).TopicPage,
  () => null,
  { preload: true },
)
const NewTopicDialog = lazy(
  async () => (await import('../topic-dialogs/new-topic-dialog.tsx')).NewTopicDialog,
  () => null,
)

export interface Screen {
  /** Fills the main pane. Without one, a phone shows the topic list. */
  readonly page?: VNode
  readonly overlay?: VNode
}

const ROUTES: [RegExp, (...params: string[]) => Screen][] = [
  [/^\/$/, () => ({})],
  [/^\/new$/, () => ({ overlay: <NewTopicDialog /> })],
  [/^\/runs$/, () => ({ page: <RunsPage /> })],
  [new RegExp(`^${paths.run('([\\w-]+)')}$`), (id) => ({ page: <RunPage key={id} id={id} /> })],
  [
    /^\/topics\/([\w-]+)(?:\/(\w+))?$/,
    (id, tab) => ({ page: <TopicPage key={id} id={id} tab={tab} /> }),
  ],
]

export const DEFAULT_PAGE = <Welcome />

export function screenAt(path: string): Screen {
  for (const [pattern, screen] of ROUTES) {
    const match = pattern.exec(path)
    if (match) return screen(...match.slice(1))
  }
  return { page: <NotFound title="There is no such page" /> }
}
