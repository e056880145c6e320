import { effect, signal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import { controlNow } from '../../../shared/client/control-now.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { isUnread } from '../../../shared/client/workspace/attention.ts'
import { systemClock, Timer } from '../../../shared/support/clock.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useClient } from '../../state/session.ts'

const ON_ARRIVAL_MS = 1_000
/** Each mark costs the relay rows, so the quick turns of a conversation share one. */
const WHILE_WATCHING_MS = 30_000

/** Marks the open topic as read, for every device. */
export function ReadMarker(): null {
  const client = useClient()
  const { topic } = useOpenTopic()
  useEffect(() => markWhatIsSeen(client, topic), [client, topic])
  return null
}

/** Returns the function that stops it. */
function markWhatIsSeen(client: RelayClient, topic: TopicClient): () => void {
  const timer = new Timer(systemClock)
  const visible = signal(!document.hidden)
  const noteVisibility = (): void => {
    visible.value = !document.hidden
  }
  /** The latest turn's end that was on screen, until the runner has been told. */
  let seen: number | undefined
  let isWatching = false

  function send(): void {
    timer.stop()
    if (seen === undefined) return
    // The topic only stays unread if this fails, and the next look at it tries again.
    controlNow(client, topic, 'markRead', { item: seen }).catch(() => {})
    seen = undefined
  }

  const stop = effect(() => {
    const { card } = topic.head.value
    const isLive = topic.state.value.phase === 'online' && client.isRunnerOnline(topic.runner)
    if (!visible.value || !isLive || !card) {
      isWatching = false
      if (isLive) timer.restart(0, send)
      return
    }
    seen = isUnread(card) ? card.lastTurn?.item : undefined
    if (seen) timer.startIfIdle(isWatching ? WHILE_WATCHING_MS : ON_ARRIVAL_MS, send)
    isWatching = true
  })
  document.addEventListener('visibilitychange', noteVisibility)
  return () => {
    document.removeEventListener('visibilitychange', noteVisibility)
    stop()
    send()
  }
}
