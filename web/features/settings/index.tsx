import type { VNode } from 'preact'
import type { WebFeature } from '../../slots/feature.ts'
import { showDialog } from '../../state/shown-dialog.tsx'
import { IconButton } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'

export const settingsUi: WebFeature = {
  commands: [{ label: 'Settings…', run: showGlobalSettings }],
  topicDialogs: [
    {
      label: 'Settings…',
      section: 'change',
      load: async () => (await import('./settings-dialog.tsx')).TopicSettingsDialog,
    },
  ],
  slots: { barButtons: SettingsButton },
}

function SettingsButton(): VNode {
  return <IconButton icon="sliders" label="Settings" onClick={() => attempt(showGlobalSettings)} />
}

async function showGlobalSettings(): Promise<void> {
  showDialog((await import('./settings-dialog.tsx')).GlobalSettingsDialog)
}
