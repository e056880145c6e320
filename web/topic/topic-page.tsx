import './topic.css'
import { useComputed } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { LazyComposer } from '../composer/lazy-composer.tsx'
import { LazyPanel } from '../panel/lazy-panel.tsx'
import { Slot } from '../slots/slot.tsx'
import { notifiedTopic } from '../state/notified-topic.ts'
import { OpenTopic, OpenTopicContext } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'
import { Unreachable } from '../status/unreachable.tsx'
import { NotFound } from '../status/welcome.tsx'
import { TranscriptView } from '../transcript/transcript.tsx'
import { lazy } from '../ui/lazy.tsx'
import { TopicHeader } from './topic-header.tsx'
import { TopicNotices } from './topic-notices.tsx'

const Plan = lazy(
  async () => (await import('./plan.tsx')).Plan,
  () => null,
)
const UnknownPackages = lazy(
  async () => (await import('./unknown-packages.tsx')).UnknownPackages,
  () => null,
)

/** With `tab`, the panel is open at it. */
export function TopicScreen({ id, tab }: { id: string; tab?: string }): VNode | null {
  const client = useClient()
  const isListCurrent = client.state.value.phase === 'online'
  const listed = client.allTopics.value.find((topic) => topic.id === id)
  const info = listed ?? (isListCurrent ? undefined : notifiedInfo(id))
  if (info) return <Conversation info={info} tab={tab} />
  return isListCurrent ? <NotFound title="This topic is not here" /> : <Unreachable />
}

/** What the list will say of a topic whose own socket has connected first. */
function notifiedInfo(id: string): TopicInfo | undefined {
  const topic = notifiedTopic.value
  const card = topic?.id === id && topic.head.value.card
  return card ? { ...card, id, runner: topic.runner, updatedAt: card.createdAt } : undefined
}

function Conversation({ info, tab }: { info: TopicInfo; tab?: string }): VNode {
  const client = useClient()
  const open = useMemo(() => new OpenTopic(client.openTopic(info)), [client, info.id])
  useEffect(() => () => client.closeTopic(open.topic), [client, open])
  const asking = useComputed(() => !!open.topic.head.value.approvals?.length).value
  return (
    <OpenTopicContext.Provider value={open}>
      <div class="topic-page" data-panel={tab !== undefined}>
        <div class="conversation" data-asking={asking}>
          <TopicHeader info={info} panelOpen={tab !== undefined} />
          <Slot name="belowHeader" />
          <TranscriptView />
          <div class="dock-cards column">
            <UnknownPackages />
            <Slot name="aboveComposer" />
            <Plan />
          </div>
          <div class="dock column">
            <TopicNotices />
            <LazyComposer />
            <Slot name="belowComposer" />
          </div>
        </div>
        {tab && <LazyPanel tab={tab} />}
        <Slot name="overTopic" />
      </div>
    </OpenTopicContext.Provider>
  )
}
