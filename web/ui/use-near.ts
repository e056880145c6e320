import type { RefObject } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { beforeFrame } from './before-frame.ts'
import { queueDraw } from './draw-queue.ts'

interface Nearness {
  readonly near: boolean
  /** The element's height when it was last near. */
  readonly height?: number
}

/** Whether an element is in or near the viewport. It stays near while it has focus or a selection. */
export function useNear(
  box: RefObject<HTMLElement | null>,
  { atFirst, watch, withinPx }: { atFirst: boolean; watch: boolean; withinPx: number },
): Nearness {
  const [nearness, setNearness] = useState<Nearness>({ near: atFirst })
  const isNear = useRef(atFirst)
  isNear.current = nearness.near
  useLayoutEffect(() => {
    const element = box.current
    if (!element || !watch) return undefined
    let observer: IntersectionObserver | undefined
    // This is deferred, since finding the scroller forces a style calculation.
    let cancel = beforeFrame(() => {
      const options = { root: scrollerOf(element), rootMargin: `${withinPx}px 0px` }
      observer = new IntersectionObserver(
        (entries) => onCrossing(entries.at(-1) as IntersectionObserverEntry),
        options,
      )
      observer.observe(element)
    })
    const onCrossing = ({
      isIntersecting,
      boundingClientRect,
    }: IntersectionObserverEntry): void => {
      cancel()
      if (isIntersecting === isNear.current) return
      if (isIntersecting) cancel = queueDraw(() => setNearness({ near: true }))
      else if (!isInUse(element))
        setNearness({ near: false, height: boundingClientRect.height || undefined })
    }
    return () => {
      cancel()
      observer?.disconnect()
    }
  }, [box, watch, withinPx])
  return nearness
}

function isInUse(element: HTMLElement): boolean {
  return element.matches(':focus-within') || !!getSelection()?.containsNode(element, true)
}

/** An observer's margin works only if its root is the element that clips. */
function scrollerOf({ parentElement: parent }: HTMLElement): HTMLElement | null {
  return parent && (getComputedStyle(parent).overflowY === 'auto' ? parent : scrollerOf(parent))
}
