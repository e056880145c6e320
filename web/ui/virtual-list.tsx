import './virtual-list.css'
import { useSignal } from '@preact/signals'
import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'

const ROW_PX = 44
/** Extra rows beyond each edge, so that fast scrolling and the Tab key do not run out of rows. */
const SPARE_ROWS = 12

interface Props<T> {
  label: string
  items: readonly T[]
  /** The index of a row to start at. */
  reveal?: number
  children(item: T): ComponentChildren
}

/** Renders only the rows that are near the screen. All have one height. */
export function VirtualList<T>({ label, items, reveal = 0, children }: Props<T>): VNode {
  const scroller = useRef<HTMLDivElement>(null)
  const top = useSignal(0)
  useLayoutEffect(() => {
    const element = scroller.current
    element?.scrollTo(0, reveal * ROW_PX - element.clientHeight / 2)
  }, [])
  const first = Math.max(0, Math.min(top.value, items.length) - SPARE_ROWS)
  const shown = Math.ceil(Math.max(screen.height, innerHeight) / ROW_PX) + 2 * SPARE_ROWS
  return (
    <div
      ref={scroller}
      class="virtual-list"
      onScroll={({ currentTarget }) => (top.value = Math.floor(currentTarget.scrollTop / ROW_PX))}
    >
      <ul
        class="plain-list"
        aria-label={label}
        style={{ height: `${items.length * ROW_PX}px`, paddingTop: `${first * ROW_PX}px` }}
      >
        {items.slice(first, first + shown).map((item, offset) => (
          <li
            key={first + offset}
            aria-posinset={first + offset + 1}
            aria-setsize={items.length}
            style={{ height: `${ROW_PX}px` }}
          >
            {children(item)}
          </li>
        ))}
      </ul>
    </div>
  )
}
