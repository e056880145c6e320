import type { RefObject } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'

const MARGIN = '800px 0px'

const waiting = new Set<() => void>()
let takingTurns = false

interface Nearness {
  readonly near: boolean
  /** The element's height when it was last near. */
  readonly height?: number
}

/** Whether an element is in view or close to it. One that holds the focus or a selection stays so. */
export function useNear(
  box: RefObject<HTMLElement | null>,
  atFirst: boolean,
  watch: boolean,
): Nearness {
  const [nearness, setNearness] = useState<Nearness>({ near: atFirst })
  useLayoutEffect(() => {
    const element = box.current
    if (!element || !watch) return undefined
    const arrive = (): void => setNearness((was) => (was.near ? was : { near: true }))
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect } = entries.at(-1) as IntersectionObserverEntry
        if (isIntersecting) return inTurn(arrive)
        waiting.delete(arrive)
        if (isInUse(element)) return
        const height = boundingClientRect.height || undefined
        setNearness((was) => (was.near ? { near: false, height } : was))
      },
      { root: scrollerOf(element), rootMargin: MARGIN },
    )
    observer.observe(element)
    return () => {
      waiting.delete(arrive)
      observer.disconnect()
    }
  }, [box, watch])
  return nearness
}

/** One in each task, and the latest first, since the reader is most often at the end. */
function inTurn(arrive: () => void): void {
  waiting.add(arrive)
  if (!takingTurns) setTimeout(takeTurn)
  takingTurns = true
}

function takeTurn(): void {
  const next = [...waiting].at(-1)
  takingTurns = next !== undefined
  if (!next) return
  waiting.delete(next)
  next()
  // After a frame, or the work of laying them all out would fall in one task.
  requestAnimationFrame(() => setTimeout(takeTurn))
}

function isInUse(element: HTMLElement): boolean {
  return element.matches(':focus-within') || !!getSelection()?.containsNode(element, true)
}

/** A margin counts only around the box that does the clipping. */
function scrollerOf({ parentElement: parent }: HTMLElement): HTMLElement | null {
  return parent && (getComputedStyle(parent).overflowY === 'auto' ? parent : scrollerOf(parent))
}
