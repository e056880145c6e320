import type { Signal } from '@preact/signals'

/** Scroll positions are fractional, so "at the bottom" needs some slack. */
const ROUNDING_PX = 2
const REJOIN_PX = 32
const GESTURE_MS = 1000

interface Anchor {
  readonly element: HTMLElement
  /** An item whose beginning is still to be loaded grows upwards, so its bottom is held. */
  readonly byBottom: boolean
  readonly position: number
}

function edgeOf({ offsetTop, offsetHeight }: HTMLElement, bottom: boolean): number {
  return bottom ? offsetTop + offsetHeight : offsetTop
}

/**
 * Keeps a scroller at its end while the reader is there, and otherwise keeps what they are reading
 * in place as content changes around it. Safari has no scroll anchoring of its own.
 */
export class ScrollKeeper {
  readonly #scroller: HTMLElement
  readonly #following: Signal<boolean>
  #lastTop = 0
  #lastSize = ''
  #gestureAt = Number.NEGATIVE_INFINITY
  #anchor: Anchor | undefined

  constructor(scroller: HTMLElement, following: Signal<boolean>) {
    this.#scroller = scroller
    this.#following = following
    for (const gesture of ['wheel', 'touchmove', 'pointerdown', 'keydown']) {
      scroller.addEventListener(gesture, () => (this.#gestureAt = performance.now()), {
        passive: true,
      })
    }
  }

  get above(): number {
    return this.#scroller.scrollTop
  }

  get below(): number {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller
    return scrollHeight - scrollTop - clientHeight
  }

  /** Call after any scroll or change of layout. `showsEnd`: the newest item is rendered. */
  settle(showsEnd: boolean): void {
    const moved = this.above - this.#lastTop
    const atBottom = this.below <= ROUNDING_PX
    // The browser scrolls up too, when content shrinks for a moment before it grows.
    const size = `${this.#scroller.scrollHeight}/${this.#scroller.clientHeight}`
    const byReader = size === this.#lastSize || performance.now() - this.#gestureAt < GESTURE_MS
    this.#lastSize = size
    if (moved < 0 && !atBottom && byReader) this.#following.value = false
    else if (showsEnd && moved > 0 && this.below < REJOIN_PX) this.#following.value = true

    if (!this.#following.peek()) this.#restoreAnchor()
    else if (!atBottom) this.#scroller.scrollTop = this.#scroller.scrollHeight
    this.#lastTop = this.above
    this.#anchor = this.#following.peek() ? undefined : this.#findAnchor()
  }

  #restoreAnchor(): void {
    if (!this.#anchor?.element.isConnected) return
    const { element, byBottom, position } = this.#anchor
    const shift = edgeOf(element, byBottom) - position
    if (shift !== 0) this.#scroller.scrollTop += shift
  }

  #findAnchor(): Anchor | undefined {
    const element = [...this.#scroller.querySelectorAll<HTMLElement>('[data-item]')].find(
      (each) => edgeOf(each, true) > this.above,
    )
    if (!element) return undefined
    const byBottom = element.dataset.growsUp === 'true'
    return { element, byBottom, position: edgeOf(element, byBottom) }
  }
}
