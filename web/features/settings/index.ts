import type { WebFeature } from '../../slots/feature.ts'
import { showDialog } from '../../state/shown-dialog.tsx'

export const settingsUi: WebFeature = {
  commands: [{ label: 'Settings…', run: showGlobalSettings }],
  topicDialogs: [
    {
      label: 'Settings…',
      section: 'change',
      load: async () => (await import('./settings-dialog.tsx')).TopicSettingsDialog,
    },
  ],
  onSettings: showGlobalSettings,
}

async function showGlobalSettings(): Promise<void> {
  showDialog((await import('./settings-dialog.tsx')).GlobalSettingsDialog)
}
