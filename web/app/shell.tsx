import { QuotaNotice } from './quota-notice.tsx'
import './shell.css'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { needsHuman } from '../../shared/client/workspace/workspace-view.ts'
import { RUN } from '../../shared/protocol/kinds.ts'
import { Notifications } from '../features/notifications/lazy.tsx'
import { ActiveRuns } from '../features/orchestration/lazy.tsx'
import { lazyMenu } from '../palette/lazy-menu.tsx'
import { navigate, path, paths } from '../state/router.ts'
import { useClient } from '../state/session.ts'
import { ShownDialog, showSettings } from '../state/shown-dialog.tsx'
import { LeaveGuard, StorageNotice } from '../status/storage-notice.tsx'
import { TopicList } from '../topic-list/topic-list.tsx'
import { IconButton } from '../ui/button.tsx'
import { lazy } from '../ui/lazy.tsx'
import { attempt } from '../ui/toast.tsx'
import { Presence } from './presence.tsx'
import { DEFAULT_PAGE, screenAt } from './routes.tsx'

const AppMenu = lazyMenu(async () => (await import('./app-menu.tsx')).AppMenu)
const PaletteButton = lazy(
  async () => (await import('./app-menu.tsx')).PaletteButton,
  () => null,
)

const OutboxList = lazy(
  async () => (await import('./outbox-list.tsx')).OutboxList,
  () => null,
)

export function Shell(): VNode {
  const { page, overlay } = screenAt(path.value)
  const hasRuns = useClient().hiddenTopics.value.some(({ kind }) => kind === RUN)
  return (
    <div class="shell" data-pane={page ? 'page' : 'list'}>
      <DocumentTitle />
      <LeaveGuard />
      <section class="sidebar" role={page ? 'navigation' : 'main'} aria-label="Topics">
        <div class="bar">
          <img src="/icon.svg" alt="" width="26" height="26" />
          <h1 class="bar-title truncate">Pharo Relay</h1>
          <IconButton icon="flow" label="Runs" onClick={() => navigate(paths.runs)} />
          <IconButton icon="sliders" label="Settings" onClick={() => attempt(showSettings)} />
          <IconButton icon="compose" label="New topic" onClick={() => navigate(paths.newTopic)} />
          <AppMenu icon="more" label="Menu" />
        </div>
        {hasRuns && <ActiveRuns />}
        <TopicList />
        <Outbox />
        <Notifications />
        {!page && <StorageNotice />}
        <QuotaNotice />
        <div class="sidebar-foot">
          <Presence />
          <PaletteButton />
        </div>
      </section>
      {page ? <main class="page">{page}</main> : <aside class="page">{DEFAULT_PAGE}</aside>}
      {overlay}
      <ShownDialog />
    </div>
  )
}

function Outbox(): VNode | null {
  const client = useClient()
  const isOffline = client.state.value.phase === 'offline'
  // Online, a command is on its way for only a moment, and the list would flicker.
  const commands = client.outbox.value.filter(({ reason }) => isOffline || reason !== undefined)
  return commands.length > 0 ? <OutboxList commands={commands} /> : null
}

function DocumentTitle(): null {
  const { topics, allTopics, hiddenTopics } = useClient()
  const waiting = topics.value.filter(needsHuman).length
  const open = [...allTopics.value, ...hiddenTopics.value].find(({ id }) =>
    path.value.startsWith(paths.topic(id)),
  )
  const title = `${waiting ? `(${waiting}) ` : ''}${open ? `${open.title} · ` : ''}Pharo Relay`
  useEffect(() => {
    document.title = title
  }, [title])
  return null
}
