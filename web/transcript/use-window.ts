import { useSignal } from '@preact/signals'
import type { RefObject } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Item } from '../../shared/transcript/items.ts'
import { useReveal } from '../search/use-reveal.ts'
import { useOpenTopic } from '../topic/open-topic.ts'
import { attempt } from '../ui/toast.tsx'
import { ScrollKeeper } from './scroll-keeper.ts'

/** The most items in the DOM at once, however long the transcript. */
const WINDOW_ITEMS = 150
const STEP_ITEMS = 40
const EDGE_PX = 600

interface ItemWindow {
  readonly scroller: RefObject<HTMLDivElement | null>
  readonly visible: readonly Item[]
  readonly showsEnd: boolean
}

/** Slides a window over `items` as the reader scrolls, and loads older pages at its top. */
export function useWindow(items: readonly Item[]): ItemWindow {
  const { topic, following } = useOpenTopic()
  const scroller = useRef<HTMLDivElement>(null)
  const keeper = useRef<ScrollKeeper>(null)
  const firstItem = useRef(0)
  /** Counts the moves of the window, each of which needs a render. */
  const slides = useSignal(0)
  const rendered = slides.value
  const loading = useRef(false)

  const lastStart = Math.max(0, items.length - WINDOW_ITEMS)
  const held = (): number =>
    Math.max(
      0,
      items.findIndex(({ item }) => item >= firstItem.current),
    )
  const revealed = useReveal(items, scroller)
  const kept = following.value ? lastStart : held()
  const start = Math.min(revealed < 0 ? kept : Math.max(0, revealed - STEP_ITEMS), lastStart)
  const showsEnd = start === lastStart
  firstItem.current = items[start]?.item ?? 0

  function slideTo(index: number): void {
    firstItem.current = items[Math.max(0, Math.min(index, lastStart))]?.item ?? 0
    slides.value = rendered + 1
  }

  async function loadOlder(): Promise<void> {
    if (loading.current || !topic.hasOlder.peek()) return
    loading.current = true
    if (!(await attempt(() => topic.loadOlder()))) return
    loading.current = false
    slides.value++
  }

  const update = useRef(() => {})
  update.current = () => {
    const scroll = keeper.current
    if (!scroll) return
    scroll.settle(showsEnd)
    if (scroll.above < EDGE_PX) {
      if (start === 0) void loadOlder()
      else if (!following.peek()) slideTo(start - STEP_ITEMS)
    } else if (scroll.below < EDGE_PX && !showsEnd) slideTo(start + STEP_ITEMS)
  }

  useLayoutEffect(() => {
    const element = scroller.current
    if (!element) return undefined
    keeper.current = new ScrollKeeper(element, following)
    const onChange = (): void => update.current()
    const observer = new ResizeObserver(onChange)
    for (const box of [element, ...element.children]) observer.observe(box)
    element.addEventListener('scroll', onChange, { passive: true })
    return () => {
      observer.disconnect()
      element.removeEventListener('scroll', onChange)
    }
  }, [following])
  useLayoutEffect(() => update.current())

  return { scroller, visible: items.slice(start, start + WINDOW_ITEMS), showsEnd }
}
