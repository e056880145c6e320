import type { WebFeature } from '../../slots/feature.ts'
import { SessionBar } from './session-bar.tsx'

export const sessionUi: WebFeature = {
  topicDialogs: [
    {
      label: 'Model and mode…',
      load: async () => (await import('./session-dialog.tsx')).SessionDialog,
    },
  ],
  slots: { belowComposer: SessionBar },
}
