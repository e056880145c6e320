import { useSignal } from '@preact/signals'
import type { ComponentChildren, VNode } from 'preact'
import { Button } from './button.tsx'

const STEP = 50

interface Props<T> {
  items: readonly T[]
  atFirst: number
  children(item: T, index: number): ComponentChildren
}

/** The first of many items, and more on request. */
export function ShowMore<T>({ items, atFirst, children }: Props<T>): VNode {
  const limit = useSignal(atFirst)
  const hidden = items.length - limit.value
  return (
    <>
      {items.slice(0, limit.value).map(children)}
      {hidden > 0 && (
        <Button
          class="show-more"
          variant="quiet"
          data-harmless
          onClick={() => (limit.value += STEP)}
        >
          Show more ({hidden} left)
        </Button>
      )}
    </>
  )
}
