import type { Signal } from '@preact/signals'

/** Scroll positions are fractional, so "at the bottom" needs some slack. */
const ROUNDING_PX = 2
const REJOIN_PX = 32
const GESTURE_MS = 1000

/** A point of an item that is held in view, until the reader scrolls or follows the end. */
export interface Pin {
  readonly item: number
  /** How far the point is below where it belongs, given the item's element. */
  offset(element: HTMLElement): number
}

interface Anchor {
  readonly element: HTMLElement
  /** An item whose beginning is still to be loaded grows upwards, so its bottom is held. */
  readonly byBottom: boolean
  readonly position: number
}

function edgeOf({ offsetTop, offsetHeight, offsetParent }: HTMLElement, bottom: boolean): number {
  const top = offsetTop + (offsetParent?.closest<HTMLElement>('[data-item]')?.offsetTop ?? 0)
  return bottom ? top + offsetHeight : top
}

function anchorAt(element: HTMLElement, byBottom: boolean): Anchor {
  return { element, byBottom, position: edgeOf(element, byBottom) }
}

/**
 * Keeps a scroller at its end while the reader is there, and otherwise keeps what they are reading
 * in place as content changes around it. Safari has no scroll anchoring of its own.
 */
export class ScrollKeeper {
  readonly #scroller: HTMLElement
  readonly #following: Signal<boolean>
  readonly #pin: Signal<Pin | undefined>
  #lastTop = 0
  #lastPin: Pin | undefined
  #wasFollowing = true
  #lastSize = ''
  #gestureAt = Number.NEGATIVE_INFINITY
  /** The preferred anchor comes first. If it has left the page, the next one is used. */
  #anchors: Anchor[] = []

  constructor(scroller: HTMLElement, following: Signal<boolean>, pin: Signal<Pin | undefined>) {
    this.#scroller = scroller
    this.#following = following
    this.#pin = pin
    const onGesture = ({ type, target }: Event): void => {
      pin.value = undefined
      // Only a press on the scroll bar scrolls. A press on a button may shrink the content instead.
      if (type !== 'pointerdown' || target === scroller) this.#gestureAt = performance.now()
    }
    for (const gesture of ['wheel', 'touchmove', 'pointerdown', 'keydown']) {
      scroller.addEventListener(gesture, onGesture, { passive: true })
    }
  }

  get above(): number {
    return this.#scroller.scrollTop
  }

  get below(): number {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller
    return scrollHeight - scrollTop - clientHeight
  }

  /** How many items lie more than `margin` pixels above the view, and how many as far below it. */
  beyond(margin: number): [above: number, below: number] {
    const items = [...this.#scroller.querySelectorAll<HTMLElement>('[data-item]')]
    const top = this.above - margin
    const bottom = this.above + this.#scroller.clientHeight + margin
    return [
      items.filter((item) => edgeOf(item, true) < top).length,
      items.filter((item) => edgeOf(item, false) > bottom).length,
    ]
  }

  /** Whether an item holds the focus or an end of the selection, which would be lost with it. */
  get inUse(): boolean {
    const selected = getSelection()?.type === 'Range' ? getSelection()?.anchorNode : undefined
    return [document.activeElement, selected].some(
      (node) => node && node !== this.#scroller && this.#scroller.contains(node),
    )
  }

  /** Call after any scroll or change of layout. `showsEnd`: the newest item is rendered. */
  settle(showsEnd: boolean): void {
    // Scrolling from before a jump to the end must not undo the jump.
    if (this.#following.peek() && !this.#wasFollowing) {
      this.#gestureAt = Number.NEGATIVE_INFINITY
      this.#lastTop = this.above
    }
    const moved = this.above - this.#lastTop
    const atBottom = this.below <= ROUNDING_PX
    // The browser scrolls up too, when content shrinks for a moment before it grows.
    const resized = this.#size !== this.#lastSize
    const byReader = !resized || performance.now() - this.#gestureAt < GESTURE_MS
    const leftPin = moved !== 0 && !resized && this.#pin.peek() === this.#lastPin
    if (this.#following.peek() || leftPin) this.#pin.value = undefined
    const pin = this.#pin.peek()
    if (moved < 0 && !atBottom && byReader) this.#following.value = false
    else if (!pin && showsEnd && moved > 0 && this.below < REJOIN_PX) this.#following.value = true

    const following = this.#following.peek()
    if (pin) this.#showPin(pin)
    else if (!following) this.#restoreAnchor()
    else if (!atBottom || resized) this.#scroller.scrollTop = this.#scroller.scrollHeight
    this.#lastTop = this.above
    this.#lastSize = this.#size
    this.#lastPin = pin
    this.#wasFollowing = following
    this.#anchors = following ? [] : this.#findAnchors()
  }

  get #size(): string {
    return `${this.#scroller.scrollHeight}/${this.#scroller.clientHeight}`
  }

  #showPin({ item, offset }: Pin): void {
    const element = this.#scroller.querySelector<HTMLElement>(`[data-item="${item}"]`)
    if (element) this.#scroller.scrollTop += Math.round(offset(element))
  }

  #restoreAnchor(): void {
    const anchor = this.#anchors.find(({ element }) => element.isConnected)
    if (!anchor) return
    const { element, byBottom, position } = anchor
    const shift = edgeOf(element, byBottom) - position
    if (shift !== 0) this.#scroller.scrollTop += shift
  }

  #findAnchors(): Anchor[] {
    const top = this.above
    const firstInView = (within: HTMLElement, selector: string): HTMLElement | undefined =>
      [...within.querySelectorAll<HTMLElement>(selector)].find((each) => edgeOf(each, true) > top)
    const item = firstInView(this.#scroller, '[data-item]')
    if (!item) return []
    const whole = anchorAt(item, item.dataset.growsUp === 'true')
    // Parts of a long item change their height above the view, as they are drawn.
    const part = item.offsetTop < top && firstInView(item, '[data-anchor]')
    return part ? [anchorAt(part, false), whole] : [whole]
  }
}
