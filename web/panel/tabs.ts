import type { FunctionComponent } from 'preact'
import { BrowseTab } from '../browse/browse-tab.tsx'
import { CaptureTab } from '../capture/capture-tab.tsx'
import { PlaygroundTab } from '../playground/playground-tab.tsx'
import { ReviewTab } from '../review/review-tab.tsx'
import { SyncTab } from '../sync/sync-tab.tsx'

export interface Tab {
  /** The last part of its address. */
  readonly name: string
  readonly label: string
  /** Set where the tab works as well without an image. */
  readonly imageless?: true
  readonly Content: FunctionComponent
}

export const TABS: readonly [Tab, ...Tab[]] = [
  { name: 'browse', label: 'Browse', Content: BrowseTab },
  { name: 'playground', label: 'Playground', Content: PlaygroundTab },
  { name: 'sync', label: 'Sync', Content: SyncTab },
  { name: 'screen', label: 'Screen', Content: CaptureTab },
  { name: 'review', label: 'Review', Content: ReviewTab, imageless: true },
]
