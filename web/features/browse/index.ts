import type { WebFeature } from '../../slots/feature.ts'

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
