import { type Signal, useSignal } from '@preact/signals'
import type { RefObject } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { messageOf } from '../../shared/protocol/problem.ts'
import type { Item } from '../../shared/transcript/items.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { beforeFrame } from '../ui/before-frame.ts'
import { type Pin, ScrollKeeper } from './scroll-keeper.ts'

/** The most items in the DOM at once, however long the transcript. */
const MOST_ITEMS = 150
/** The window starts with this many items and never has fewer. Each item slows every repaint. */
const LEAST_ITEMS = 24
/** The most items added in one task, so that typing and scrolling get their turn. */
const STEP_ITEMS = 2
/** The window grows when its edge is this close to the view, and drops items far beyond that. */
const EDGE_PX = 800
const KEEP_PX = 1200

interface ItemWindow {
  readonly scroller: RefObject<HTMLDivElement | null>
  readonly pin: Signal<Pin | undefined>
  readonly visible: readonly Item[]
  readonly showsEnd: boolean
  /** Why the last older page did not load. No other is asked for until this is cleared. */
  readonly failure: Signal<string | undefined>
}

/** Slides a window over `items` as the reader scrolls, and loads older pages at its top. */
export function useWindow(items: readonly Item[]): ItemWindow {
  const { topic, following } = useOpenTopic()
  const scroller = useRef<HTMLDivElement>(null)
  const keeper = useRef<ScrollKeeper>(null)
  const pin = useSignal<Pin | undefined>(undefined)
  /** The window's ends by item id, since older pages shift every index. */
  const held = useRef({ first: 0, last: -1, showsEnd: true })
  /** Counts the moves of the window, each of which needs a render. */
  const slides = useSignal(0)
  const rendered = slides.value
  const loading = useRef(false)
  const failure = useSignal<string | undefined>(undefined)
  const nextSlide = useRef<number>(undefined)

  const [start, end] = place()
  const showsEnd = end === items.length
  hold(start, end)

  function place(): [start: number, end: number] {
    const around = (index: number): [number, number] => {
      const from = Math.max(0, Math.min(index - LEAST_ITEMS / 4, items.length - LEAST_ITEMS))
      return [from, Math.min(items.length, from + LEAST_ITEMS)]
    }
    const from = indexAfter(items, held.current.first - 1)
    const to = indexAfter(items, held.current.last)
    if (pin.value && !following.value) {
      const pinned = indexAfter(items, pin.value.item - 1)
      if (pinned < from || pinned >= to) return around(pinned)
    }
    const overtaken = following.value && items.length - to > LEAST_ITEMS
    if (overtaken || from >= to) return around(items.length)
    if (following.value) return [Math.max(from, items.length - MOST_ITEMS), items.length]
    return [from, held.current.showsEnd ? Math.min(items.length, from + MOST_ITEMS) : to]
  }

  function hold(from: number, to: number): void {
    const [first, last] = [items[from]?.item ?? 0, items[to - 1]?.item ?? -1]
    held.current = { first, last, showsEnd: to === items.length }
  }

  async function loadOlder(): Promise<void> {
    if (loading.current || failure.peek() || !topic.hasOlder.peek()) return
    loading.current = true
    await topic.loadOlder().catch((error) => (failure.value = messageOf(error)))
    loading.current = false
    slides.value++
  }

  const slide = useRef(() => {})
  slide.current = () => {
    const scroll = keeper.current
    if (!scroll) return
    let [from, to] = [start, end]
    const wantsMore = scroll.above < EDGE_PX || end - start < LEAST_ITEMS
    if (scroll.above < EDGE_PX && start === 0) void loadOlder()
    if (wantsMore && start > 0) {
      from = Math.max(0, start - STEP_ITEMS)
      to = Math.min(end, from + MOST_ITEMS)
    } else if (scroll.below < EDGE_PX && !showsEnd) {
      to = Math.min(items.length, end + STEP_ITEMS)
      from = Math.max(start, to - MOST_ITEMS)
    }
    if (to - from > LEAST_ITEMS && !scroll.inUse) {
      const [above, below] = scroll.beyond(KEEP_PX)
      if (above > 0) from = Math.min(start + above, to - LEAST_ITEMS)
      if (below > 0 && !following.peek()) to = Math.max(end - below, from + LEAST_ITEMS)
    }
    if (from === start && to === end) return
    hold(from, to)
    slides.value = rendered + 1
  }

  const update = useRef(() => {})
  update.current = () => {
    keeper.current?.settle(showsEnd)
    nextSlide.current ??= setTimeout(() => {
      nextSlide.current = undefined
      slide.current()
    })
  }

  useLayoutEffect(() => {
    const element = scroller.current
    if (!element) return undefined
    keeper.current = new ScrollKeeper(element, following, pin)
    const onChange = (): void => update.current()
    const observer = new ResizeObserver(onChange)
    for (const box of [element, ...element.children]) observer.observe(box)
    element.addEventListener('scroll', onChange, { passive: true })
    return () => {
      clearTimeout(nextSlide.current)
      observer.disconnect()
      element.removeEventListener('scroll', onChange)
    }
  }, [following])
  useLayoutEffect(
    () => beforeFrame(() => update.current()),
    [start, end, items, rendered, following.value, pin.value, failure.value],
  )

  return { scroller, pin, visible: items.slice(start, end), showsEnd, failure }
}

function indexAfter(items: readonly Item[], id: number): number {
  let [low, high] = [0, items.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((items[middle] as Item).item <= id) low = middle + 1
    else high = middle
  }
  return low
}
