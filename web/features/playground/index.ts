import type { WebFeature } from '../../slots/feature.ts'

export const playgroundUi: WebFeature = {
  tabs: [
    {
      name: 'playground',
      label: 'Playground',
      action: 'Playground',
      load: async () => (await import('./playground-tab.tsx')).PlaygroundTab,
    },
  ],
}
