import type { ReadonlySignal } from '@preact/signals'
import { useLayoutEffect, useState } from 'preact/hooks'

const MOST_REST_MS = 100

/**
 * A signal's latest value. After each render, the next update waits as long as that render took, so
 * that a slow device skips values instead of falling behind.
 */
export function usePaced<Value>(source: ReadonlySignal<Value>): Value {
  const [, show] = useState(source.peek())
  useLayoutEffect(() => {
    let resting = false
    let missed = false
    function draw(): void {
      missed = resting
      if (resting) return
      resting = true
      show(source.peek())
      const began = performance.now()
      requestAnimationFrame(() =>
        setTimeout(wake, Math.min(performance.now() - began, MOST_REST_MS)),
      )
    }
    function wake(): void {
      resting = false
      if (missed) draw()
    }
    return source.subscribe(draw)
  }, [source])
  return source.peek()
}
