import type { WebFeature } from '../../slots/feature.ts'
import { lazy } from '../../ui/lazy.tsx'

export const LazyTestOutcome = lazy(
  async () => (await import('./test-results.tsx')).TestOutcome,
  () => null,
)

export const browseUi: WebFeature = {
  tabs: [
    {
      name: 'browse',
      label: 'Browse',
      action: 'Browse the image',
      load: async () => (await import('./browse-tab.tsx')).BrowseTab,
    },
  ],
}
