import { effect, signal } from '@preact/signals'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import { isUnread } from '../../shared/client/workspace/attention.ts'
import { readLocal, writeLocal } from '../platform/local-text.ts'
import { isDisplayed } from './item-view.tsx'

/** Keeps a very long absence from loading a whole transcript. */
const MOST_PAGES = 20

/** The items that came while nobody was looking, by the ids of the first and the last. */
export interface Unread {
  readonly first: number
  readonly last: number
  /** Still earlier items are unread, and were not loaded. */
  readonly isPartial: boolean
}

/**
 * Calls `arrived` whenever the reader comes to the topic and finds turns unread: on opening it, on
 * coming back to the page, and on reconnecting. Returns the function that stops it.
 */
export function onUnread(
  topic: TopicClient,
  arrived: (readTo: number, last: number) => void,
): () => void {
  const visible = signal(!document.hidden)
  const noteVisibility = (): void => {
    visible.value = !document.hidden
  }
  let isWatching = false
  // The shared mark lags behind what this device has shown, even across a reload.
  const key = `seen/${topic.id}`
  let seen = Number(readLocal(key)) || 0
  const stop = effect(() => {
    const { card } = topic.head.value
    const wasWatching = isWatching
    isWatching = visible.value && topic.state.value.phase === 'online' && card !== undefined
    if (!isWatching || !card) return
    const readTo = Math.max(seen, card.readTo ?? 0)
    const last = card.lastTurn?.item ?? 0
    if (last !== seen) writeLocal(key, `${last}`)
    seen = last
    if (!wasWatching && isUnread({ ...card, readTo })) queueMicrotask(() => arrived(readTo, last))
  })
  document.addEventListener('visibilitychange', noteVisibility)
  return () => {
    document.removeEventListener('visibilitychange', noteVisibility)
    stop()
  }
}

/** Pages back to where reading stopped. */
export async function loadUnread(
  topic: TopicClient,
  readTo: number,
  last: number,
  signal: AbortSignal,
): Promise<Unread> {
  const lacksStart = (): boolean =>
    topic.hasOlder.peek() &&
    !topic.items.peek().some(({ kind, item }) => kind === 'turnEnd' && item <= readTo)
  await topic.ready(signal)
  try {
    for (let page = 0; page < MOST_PAGES && lacksStart(); page++) await topic.loadOlder(signal)
  } catch {
    // The top of the transcript says why the rest cannot be loaded.
    signal.throwIfAborted()
  }
  const first = topic.items.peek().find((each) => each.item > readTo && isDisplayed(each))
  return { first: first?.item ?? last, last, isPartial: lacksStart() }
}
