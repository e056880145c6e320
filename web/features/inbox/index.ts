import type { WebFeature } from '../../slots/feature.ts'
import { lazy } from '../../ui/lazy.tsx'

export const inboxUi: WebFeature = {
  loadTopicActions: async () => (await import('./filing-actions.ts')).filingActions,
  slots: {
    overTopic: lazy(
      async () => (await import('./read-marker.ts')).ReadMarker,
      () => null,
    ),
  },
}
