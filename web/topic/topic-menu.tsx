import { useSignal } from '@preact/signals'
import type { FunctionComponent, VNode } from 'preact'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { muteActions } from '../features/notifications/mute-action.ts'
import { ActionMenu } from '../palette/action-menu.tsx'
import type { Action } from '../palette/actions.ts'
import type { MenuLook } from '../palette/lazy-menu.tsx'
import { TABS, type Tab } from '../panel/tabs.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { navigate, path, paths } from '../state/router.ts'
import { useClient } from '../state/session.ts'
import { turnActions } from './turn-actions.ts'

export interface TopicDialogProps {
  info: TopicInfo
  onClose(): void
}

type TopicDialog = FunctionComponent<TopicDialogProps>

const changes = (): Promise<typeof import('../features/lifecycle/change-dialogs.tsx')> =>
  import('../features/lifecycle/change-dialogs.tsx')
const wholeTopic = (): Promise<typeof import('../features/lifecycle/whole-topic-dialogs.tsx')> =>
  import('../features/lifecycle/whole-topic-dialogs.tsx')

/** A label, and the dialog that it opens. A dialog may call `useOpenTopic`. */
type Entry = [label: string, load: () => Promise<TopicDialog>]

const SESSION: Entry = [
  'Model and mode…',
  async () => (await import('../features/session/session-dialog.tsx')).SessionDialog,
]
const CHANGES: Entry[] = [
  ['Set goal…', async () => (await import('../features/goals/goal-dialog.tsx')).GoalDialog],
  [
    'Settings…',
    async () => (await import('../features/settings/settings-dialog.tsx')).TopicSettingsDialog,
  ],
  ['Rename…', async () => (await changes()).RenameDialog],
  ['Change agent…', async () => (await changes()).AgentDialog],
  ['Set directory…', async () => (await changes()).DirectoryDialog],
  ['Set packages…', async () => (await changes()).PackagesDialog],
]
const COPIES: Entry[] = [
  ['Copy…', async () => (await wholeTopic()).CopyDialog],
  ['Export…', async () => (await wholeTopic()).ExportDialog],
]
const ENDINGS: Entry[] = [
  ['Reset…', async () => (await changes()).ResetDialog],
  ['Delete…', async () => (await wholeTopic()).DeleteDialog],
]

export function TopicMenu({ info, ...look }: MenuLook & { info: TopicInfo }): VNode {
  const shown = useSignal<TopicDialog | undefined>(undefined)
  const Shown = shown.value
  const opens = ([label, load]: Entry): Action => ({
    label,
    run: async () => (shown.value = await load()),
  })
  const opensTab = ({ name, action }: Tab): Action => ({
    label: action,
    // Tabs share one entry of the history, so that going back closes the panel.
    run: () =>
      navigate(paths.panel(info.id, name), { replace: path.peek() !== paths.topic(info.id) }),
  })
  // Nobody looks for a tab that needs no image behind the image's button.
  const listedTabs = TABS.filter((tab) => tab.imageless).map(opensTab)
  const otherTabs = TABS.filter((tab) => !tab.imageless).map(opensTab)
  return (
    <>
      <ActionMenu
        {...look}
        scope="This topic"
        groups={[
          [...listedTabs, ...muteActions(useClient(), info.id)],
          ...[CHANGES, COPIES, ENDINGS].map((group) => group.map(opens)),
        ]}
        unlisted={[...turnActions(useOpenTopic()), ...otherTabs, opens(SESSION)]}
      />
      {Shown && <Shown info={info} onClose={() => (shown.value = undefined)} />}
    </>
  )
}
