import type { WebFeature } from '../../slots/feature.ts'

export const screenshotsUi: WebFeature = {
  tabs: [
    {
      name: 'screen',
      label: 'Screen',
      action: "Capture the image's screen",
      load: async () => (await import('./capture-tab.tsx')).CaptureTab,
    },
  ],
}
