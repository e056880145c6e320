import type { FunctionComponent } from 'preact'
import { BrowseTab } from '../features/browse/browse-tab.tsx'
import { PlaygroundTab } from '../features/playground/playground-tab.tsx'
import { ReviewTab } from '../features/review/review-tab.tsx'
import { CaptureTab } from '../features/screenshots/capture-tab.tsx'
import { SyncTab } from '../features/sync/sync-tab.tsx'
import type { Tab } from './tabs.ts'

/** Apart from the tabs, so that naming one in a menu does not load them all. */
export const TAB_CONTENTS: Record<Tab['name'], FunctionComponent> = {
  browse: BrowseTab,
  playground: PlaygroundTab,
  sync: SyncTab,
  screen: CaptureTab,
  review: ReviewTab,
}
