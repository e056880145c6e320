import './places.css'
import type { Signal } from '@preact/signals'
import type { RefObject } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import { type Item, isText } from '../../shared/transcript/items.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { searchMatch } from '../state/search-match.ts'
import { attempt, toast } from '../ui/toast.tsx'
import { MatchFinder } from './match-finder.ts'
import { placeIn, savedPlace, savePlace, topOf } from './reading-place.ts'
import type { Pin } from './scroll-keeper.ts'
import { loadUnread, onUnread, type Unread } from './unread.ts'

/** How far down the view a match is shown, so that what leads up to it can be read. */
const MATCH_SHARE = 0.25
const UNREAD_MARGIN_PX = 12

interface Props {
  readonly scroller: RefObject<HTMLElement | null>
  readonly pin: Signal<Pin | undefined>
  readonly unread: Signal<Unread | undefined>
}

/**
 * Takes the transcript to a search's match, to the first unread item, or to where the reader left
 * it. Draws nothing.
 */
export function Places({ scroller, pin, unread }: Props): null {
  const { topic, following } = useOpenTopic()

  useLayoutEffect(() => {
    const view = scroller.current
    if (!view) return undefined
    const unmounted = new AbortController()
    let latest = new AbortController()

    /** Pins an item once it is loaded, unless the reader has gone elsewhere by then. */
    async function goTo(target: Pin, isWanted: () => boolean): Promise<void> {
      latest.abort()
      latest = new AbortController()
      const { signal } = latest
      await loadItem(topic, target.item, signal).catch((error) => {
        if (!signal.aborted) throw error
      })
      if (signal.aborted || !isWanted()) return
      following.value = false
      pin.value = target
    }

    const isThere = (id: number): boolean => topic.items.peek().some(({ item }) => item === id)
    const place = savedPlace(topic.id)
    /**
     * While the saved place is being restored, the scroll positions on the way must not replace
     * it.
     */
    let isRestoring = (): boolean => false
    if (place) {
      // An approval waits at the end, and matters more than the place.
      const isWanted = (): boolean =>
        following.peek() && isThere(place.item) && !topic.head.peek().approvals?.length
      const offset = (item: HTMLElement): number =>
        topOf(place, item) - view.getBoundingClientRect().top
      const target = { item: place.item, offset }
      isRestoring = () => following.peek()
      void attempt(() => goTo(target, isWanted)).then(() => {
        isRestoring = () => pin.peek() === target && !following.peek()
      })
      // A user who sends a message before the place has loaded wants to see the reply.
      addEventListener('submit', () => latest.abort(), { signal: unmounted.signal })
    }

    /** Aborts once the reader, a search or a new item has decided what should be in view. */
    let arrival = new AbortController()
    for (const gesture of ['wheel', 'pointerdown', 'keydown', 'submit']) {
      addEventListener(gesture, () => arrival.abort(), { passive: true, signal: unmounted.signal })
    }
    let cameBySearch = false

    async function showUnread(readTo: number, last: number): Promise<void> {
      arrival.abort()
      arrival = new AbortController()
      const { signal } = arrival
      const isFurther = (savedPlace(topic.id)?.item ?? 0) > readTo
      const found = await loadUnread(topic, readTo, last, unmounted.signal).catch((error) => {
        if (!unmounted.signal.aborted) throw error
      })
      if (!found || !view) return
      unread.value = found
      if (signal.aborted || isFurther || cameBySearch) return
      latest.abort()
      const target = pinOfUnread(found, view)
      const newest = topic.items.peek().at(-1)?.item
      // What fits in the view needs no jump, but items grow as they are drawn.
      const growth = new ResizeObserver(() => {
        const isStale = topic.items.peek().at(-1)?.item !== newest
        if (isStale || topic.head.peek().approvals?.length) return growth.disconnect()
        const element = view.querySelector<HTMLElement>(`[data-item="${found.first}"]`)
        if (following.peek() && element && target.offset(element) >= 0) return
        growth.disconnect()
        following.value = false
        pin.value = target
      })
      for (const content of view.children) growth.observe(content)
      signal.addEventListener('abort', () => growth.disconnect())
    }
    const stopWatching = onUnread(topic, (...span) => void attempt(() => showUnread(...span)))

    const stopSeeking = searchMatch.subscribe((match) => {
      if (match?.topic !== topic.id) return
      cameBySearch = true
      arrival.abort()
      searchMatch.value = undefined
      function isWanted(): boolean {
        if (match && isThere(match.item)) return true
        toast('That message is not in the transcript.')
        return false
      }
      void attempt(() => goTo(pinOfMatch(match, view, pin), isWanted))
    })

    function save(): void {
      if (view && !isRestoring()) savePlace(topic.id, following.peek() ? undefined : placeIn(view))
    }
    // Drawing changes what is at the top of the view without a scroll.
    const resizes = new ResizeObserver(save)
    for (const content of view.children) resizes.observe(content)
    // This runs after the scroll keeper, which decides whether the transcript still follows its
    // end.
    view.addEventListener('scroll', save, { passive: true, signal: unmounted.signal })
    return () => {
      stopSeeking()
      stopWatching()
      arrival.abort()
      resizes.disconnect()
      latest.abort()
      unmounted.abort()
      if (following.peek() && !isRestoring()) savePlace(topic.id, undefined)
    }
  }, [topic])

  return null
}

/** Pages back until the whole item is there, or is known not to be. */
async function loadItem(topic: TopicClient, id: number, signal: AbortSignal): Promise<void> {
  const isWhole = (item: Item): boolean => item.item === id && !(isText(item) && item.partial)
  const phase = (): string => topic.state.value.phase
  // Offline, the device's own copy may have it.
  const isCached = (): boolean => phase() === 'offline' && topic.items.value.some(isWhole)
  await topic.until(() => phase() === 'online' || isCached(), signal)
  if (!isCached()) await topic.ready(signal)
  while (topic.hasOlder.peek() && !topic.items.peek().some(isWhole)) await topic.loadOlder(signal)
}

/** Holds the card above the first unread item at the top of the view. */
function pinOfUnread({ first }: Unread, view: HTMLElement): Pin {
  return {
    item: first,
    offset(element) {
      const { top } = (view.querySelector('.unread-card') ?? element).getBoundingClientRect()
      return top - view.getBoundingClientRect().top - UNREAD_MARGIN_PX
    },
  }
}

/** The item changes as it unfolds and is drawn, so the match is looked for until it is unpinned. */
function pinOfMatch(
  { item, phrase }: { item: number; phrase: string },
  view: HTMLElement,
  pin: Signal<Pin | undefined>,
): Pin {
  let finder: MatchFinder | undefined
  function startLooking(element: HTMLElement): MatchFinder {
    view.querySelector('[data-found]')?.removeAttribute('data-found')
    element.setAttribute('data-found', '')
    const started = new MatchFinder(element, phrase)
    const observer = new MutationObserver(() => {
      if (pin.peek() === own) started.look()
      else observer.disconnect()
    })
    observer.observe(element, { childList: true, subtree: true, characterData: true })
    started.look()
    return started
  }
  const own: Pin = {
    item,
    offset(element) {
      finder ??= startLooking(element)
      const { top, height } = view.getBoundingClientRect()
      return finder.box.top - top - height * MATCH_SHARE
    },
  }
  return own
}
