import { QuotaNotice } from './quota-notice.tsx'
import './shell.css'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { lazyMenu } from '../palette/lazy-menu.tsx'
import { Slot } from '../slots/slot.tsx'
import { navigate, path, paths } from '../state/router.ts'
import { useClient } from '../state/session.ts'
import { ShownDialog } from '../state/shown-dialog.tsx'
import { LeaveGuard, StorageNotice } from '../status/storage-notice.tsx'
import { waitingTopics } from '../status/waiting.ts'
import { Welcome } from '../status/welcome.tsx'
import { TopicList } from '../topic-list/topic-list.tsx'
import { IconButton } from '../ui/button.tsx'
import { lazy } from '../ui/lazy.tsx'
import { PresenceLine } from './presence.tsx'

// It is fetched while the store opens and the socket connects, before there is a topic to show.
const RoutedPage = lazy(
  async () => (await import('./page.tsx')).RoutedPage,
  () => null,
  { preload: true },
)
const NewTopicDialog = lazy(
  async () => (await import('../topic-dialogs/new-topic-dialog.tsx')).NewTopicDialog,
  () => null,
)

const AppMenu = lazyMenu(async () => (await import('./app-menu.tsx')).AppMenu)
const PaletteButton = lazy(
  async () => (await import('./app-menu.tsx')).PaletteButton,
  () => null,
)

const OutboxList = lazy(
  async () => (await import('./outbox-list.tsx')).OutboxList,
  () => null,
)

export function AppShell(): VNode {
  const isCreating = path.value === paths.newTopic
  // Without a page, a phone shows the topic list.
  const page = path.value !== paths.home && !isCreating && <RoutedPage path={path.value} />
  return (
    <div class="shell" data-pane={page ? 'page' : 'list'}>
      <DocumentTitle />
      <LeaveGuard />
      <section class="sidebar" role={page ? 'navigation' : 'main'} aria-label="Topics">
        <div class="bar">
          <img src="/icon.svg" alt="" width="26" height="26" />
          <h1 class="bar-title truncate">Pharo Relay</h1>
          <Slot name="barButtons" />
          <IconButton icon="compose" label="New topic" onClick={() => navigate(paths.newTopic)} />
          <AppMenu icon="more" label="Menu" />
        </div>
        <Slot name="aboveList" />
        <TopicList />
        <Outbox />
        <Slot name="belowList" />
        {!page && <StorageNotice />}
        <QuotaNotice />
        <div class="sidebar-foot">
          <PresenceLine />
          <PaletteButton />
        </div>
      </section>
      {page ? (
        <main class="page">{page}</main>
      ) : (
        <aside class="page">
          <Welcome />
        </aside>
      )}
      {isCreating && <NewTopicDialog />}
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
  const client = useClient()
  const { allTopics, hiddenTopics } = client
  const waiting = waitingTopics(client).length
  const open = [...allTopics.value, ...hiddenTopics.value].find(({ id }) =>
    path.value.startsWith(paths.topic(id)),
  )
  const title = `${waiting ? `(${waiting}) ` : ''}${open ? `${open.title} · ` : ''}Pharo Relay`
  useEffect(() => {
    document.title = title
  }, [title])
  return null
}
