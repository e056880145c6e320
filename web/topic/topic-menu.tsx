import { useSignal } from '@preact/signals'
import type { FunctionComponent, VNode } from 'preact'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { MuteItem } from '../notifications/lazy.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { attempt } from '../ui/toast.tsx'

export interface TopicDialogProps {
  info: TopicInfo
  onClose(): void
}

type TopicDialog = FunctionComponent<TopicDialogProps>

const changes = (): Promise<typeof import('../topic-dialogs/change-dialogs.tsx')> =>
  import('../topic-dialogs/change-dialogs.tsx')
const wholeTopic = (): Promise<typeof import('../topic-dialogs/whole-topic-dialogs.tsx')> =>
  import('../topic-dialogs/whole-topic-dialogs.tsx')

/** Each entry's label, and the dialog that it opens. A dialog may call `useOpenTopic`. */
const ENTRIES: [label: string, load: () => Promise<TopicDialog>][] = [
  ['Set goal…', async () => (await import('../goal/goal-dialog.tsx')).GoalDialog],
  ['Settings…', async () => (await import('../settings/settings-dialog.tsx')).TopicSettingsDialog],
  ['Rename…', async () => (await changes()).RenameDialog],
  ['Change agent…', async () => (await changes()).AgentDialog],
  ['Set directory…', async () => (await changes()).DirectoryDialog],
  ['Set packages…', async () => (await changes()).PackagesDialog],
  ['Copy…', async () => (await wholeTopic()).CopyDialog],
  ['Export…', async () => (await wholeTopic()).ExportDialog],
  ['Reset…', async () => (await changes()).ResetDialog],
  ['Delete…', async () => (await wholeTopic()).DeleteDialog],
]

export function TopicMenu({ info }: { info: TopicInfo }): VNode {
  const shown = useSignal<TopicDialog | undefined>(undefined)
  const Shown = shown.value
  return (
    <>
      <Menu icon="more" label="Topic actions">
        {ENTRIES.map(([label, load]) => (
          <MenuItem key={label} onSelect={() => attempt(async () => (shown.value = await load()))}>
            {label}
          </MenuItem>
        ))}
        <MuteItem topic={info.id} />
      </Menu>
      {Shown && <Shown info={info} onClose={() => (shown.value = undefined)} />}
    </>
  )
}
