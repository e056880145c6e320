import type { WebFeature } from '../../slots/feature.ts'

export const reviewUi: WebFeature = {
  tabs: [
    {
      name: 'review',
      label: 'Review',
      action: 'Review changes',
      imageless: true,
      load: async () => (await import('./review-tab.tsx')).ReviewTab,
    },
  ],
}
