import './transcript.css'
import { useSignal } from '@preact/signals'
import { Fragment, type VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { type Item, isText } from '../../shared/transcript/items.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useRunnerAbsence } from '../status/topic-status.tsx'
import { Activity } from '../ui/activity.tsx'
import { IconButton } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { lazy } from '../ui/lazy.tsx'
import { usePaced } from '../ui/use-paced.ts'
import { EarlierMessages } from './earlier-messages.tsx'
import { ItemView, isDisplayed } from './item-view.tsx'
import type { Unread } from './unread.ts'
import { useWindow } from './use-window.ts'

const OpenApprovals = lazy(
  async () => (await import('../approvals/approval-card.tsx')).OpenApprovals,
  () => null,
  { preload: true },
)

const PendingPrompts = lazy(
  async () => (await import('./pending-prompts.tsx')).PendingPrompts,
  () => null,
)

const Places = lazy(
  async () => (await import('./places.ts')).Places,
  () => null,
)

const UnreadCard = lazy(
  async () => (await import('./unread-card.tsx')).UnreadCard,
  () => null,
)

export function TranscriptView(): VNode {
  const { topic, following } = useOpenTopic()
  const all = usePaced(topic.items)
  const head = topic.head.value
  const items = useMemo(() => all.filter(isDisplayed), [all])
  const unread = useSignal<Unread | undefined>(undefined)
  const { scroller, pin, visible, showsEnd, failure } = useWindow(items)
  const absence = useRunnerAbsence(topic.runner)
  const working = head.card?.status === 'working' && !absence
  const hasOlder = topic.hasOlder.value
  const empty = all.length === 0 && topic.pending.value.length === 0 && !hasOlder
  return (
    <div class="transcript">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div ref={scroller} class="transcript-scroller" tabIndex={0}>
        <div class="transcript-content column">
          <h2 class="visually-hidden">Conversation</h2>
          {hasOlder && <EarlierMessages failure={failure} />}
          {empty && topic.state.value.phase === 'online' && (
            <EmptyState icon="spark" title="Ready when you are">
              Describe the job below, with @ before a class's name to mention it or a method. You
              can close this page at any time: the agent keeps working.
            </EmptyState>
          )}
          <div
            class="transcript-items"
            role="log"
            aria-label="Transcript"
            aria-busy={working}
            aria-live={following.value ? 'polite' : 'off'}
          >
            {visible.map((item) => (
              <Fragment key={item.item}>
                {unread.value?.first === item.item && <UnreadCard unread={unread.value} />}
                <Row item={item} />
              </Fragment>
            ))}
          </div>
          {showsEnd && (
            <>
              <OpenApprovals />
              {working && <Activity label="Working…" />}
              <PendingPrompts />
            </>
          )}
        </div>
      </div>
      <Places scroller={scroller} pin={pin} unread={unread} />
      {!following.value && (
        <IconButton
          data-harmless
          class="jump-to-end"
          variant="secondary"
          icon="down"
          label="Jump to latest"
          onClick={() => (following.value = true)}
        />
      )}
    </div>
  )
}

/** An item is replaced when it changes, so the same item needs no rendering. */
function Row({ item }: { item: Item }): VNode {
  return useMemo(
    () => (
      <div
        data-item={item.item}
        data-kind={item.kind}
        data-grows-up={isText(item) && item.partial && !item.open}
      >
        <ItemView item={item} />
      </div>
    ),
    [item],
  )
}
