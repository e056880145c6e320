import type { WebFeature } from '../../slots/feature.ts'

export const syncUi: WebFeature = {
  tabs: [
    {
      name: 'sync',
      label: 'Sync',
      action: 'Sync image and files',
      load: async () => (await import('./sync-tab.tsx')).SyncTab,
    },
  ],
}
