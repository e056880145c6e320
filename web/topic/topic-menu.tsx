import { useSignal } from '@preact/signals'
import type { FunctionComponent, VNode } from 'preact'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { WEB_FEATURES } from '../features/index.ts'
import { ActionMenu } from '../palette/action-menu.tsx'
import type { PaletteAction } from '../palette/actions.ts'
import type { MenuLook } from '../palette/lazy-menu.tsx'
import type { Tab, TopicActions, TopicDialog, TopicDialogEntry } from '../slots/feature.ts'
import { TABS } from '../slots/tabs.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { navigate, path, paths } from '../state/router.ts'
import { useClient } from '../state/session.ts'
import { turnActions } from './turn-actions.ts'

type Props = MenuLook & { info: TopicInfo }

const DIALOGS = WEB_FEATURES.flatMap(({ topicDialogs = [] }) => topicDialogs)

export async function loadTopicMenu(): Promise<FunctionComponent<Props>> {
  const actions = await Promise.all(WEB_FEATURES.flatMap((each) => each.loadTopicActions?.() ?? []))
  return (props) => <TopicMenu {...props} actions={actions} />
}

function TopicMenu({ info, actions, ...look }: Props & { actions: TopicActions[] }): VNode {
  const client = useClient()
  const shown = useSignal<TopicDialog | undefined>(undefined)
  const Shown = shown.value
  const dialogsIn = (section: TopicDialogEntry['section']): PaletteAction[] =>
    DIALOGS.filter((entry) => entry.section === section).map(({ label, load }) => ({
      label,
      run: async () => (shown.value = await load()),
    }))
  const opensTab = ({ name, action }: Tab): PaletteAction => ({
    label: action,
    // Tabs share one entry of the history, so that going back closes the panel.
    run: () =>
      navigate(paths.panel(info.id, name), { replace: path.peek() !== paths.topic(info.id) }),
  })
  // A tab that needs no image is listed here, since nobody would look behind the image's button.
  const listedTabs = TABS.filter((tab) => tab.imageless).map(opensTab)
  const otherTabs = TABS.filter((tab) => !tab.imageless).map(opensTab)
  return (
    <>
      <ActionMenu
        {...look}
        scope="This topic"
        groups={[
          [...listedTabs, ...actions.flatMap((list) => list(client, info.id))],
          dialogsIn('change'),
          dialogsIn('copy'),
          dialogsIn('discard'),
        ]}
        unlisted={[...turnActions(useOpenTopic()), ...otherTabs, ...dialogsIn(undefined)]}
      />
      {Shown && <Shown info={info} onClose={() => (shown.value = undefined)} />}
    </>
  )
}
