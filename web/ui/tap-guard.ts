/**
 * Keeps a control from acting on a tap that was aimed at something else. A tap counts only if the
 * same control, with the same label, has been under that point for `SETTLE_MS`, and the tap is not
 * the second of a double tap.
 *
 * Every `Button` is guarded. One that only changes the view opts out with `data-harmless`.
 * One whose target changes while its label stays needs a `key`, which makes it a new control.
 */

/** The time that a person needs to notice a change, and the usual limit of a double click. */
export const SETTLE_MS = 500
const SAMPLE_EVERY_MS = 100
const SAMPLES_KEPT = 20
/** How far apart the two taps of a double tap may land. */
const DOUBLE_TAP_PX = 24
/** A control that shifts by no more than this has not moved. */
const SLACK_PX = 4

const GUARDED =
  ':is(.button, .checkbox, [role=menuitem], .palette [role=option]):not([data-harmless], [aria-haspopup], [aria-expanded])'

interface Sample {
  readonly at: number
  readonly controls: ReadonlyMap<Element, { readonly box: DOMRect; readonly label: string }>
}

interface Press<Kind extends Event> {
  readonly event: Kind
  /** Whether this is the second press of a double tap, or comes from a key that is held down. */
  readonly repeated: boolean
}

let samples: Sample[] = [{ at: 0, controls: new Map() }]
let sampleIsDue = false
let tap: Press<PointerEvent> | undefined
let key: Press<KeyboardEvent> | undefined

export function guardTaps(): void {
  const changes = { subtree: true, childList: true, attributes: true, characterData: true }
  new MutationObserver(sampleSoon).observe(document, changes)
  for (const type of ['scroll', 'resize', 'animationend', 'pointerdown']) {
    addEventListener(type, sampleSoon, { capture: true, passive: true })
  }
  // A picture's load event does not reach the window.
  document.addEventListener('load', sampleSoon, true)
  document.addEventListener('visibilitychange', takeSample)
  addEventListener('pointerdown', noteTap, true)
  addEventListener('keydown', noteKey, true)
  addEventListener('click', checkClick, true)
}

function sampleSoon(): void {
  if (sampleIsDue) return
  sampleIsDue = true
  const wait = (samples.at(-1)?.at ?? 0) + SAMPLE_EVERY_MS - performance.now()
  // Just after a frame the layout is done, so measuring costs next to nothing.
  setTimeout(() => requestAnimationFrame(() => setTimeout(takeSample)), wait)
}

function takeSample(): void {
  sampleIsDue = false
  // Controls behind a dialog or on a hidden page are left out, so they count as new when shown.
  const scope = document.querySelector('dialog[open]') ? 'dialog[open] ' : ''
  const shown = document.hidden ? [] : [...document.querySelectorAll(scope + GUARDED)]
  const controls = new Map(
    shown
      .filter(isDrawn)
      .map((each) => [each, { box: each.getBoundingClientRect(), label: labelOf(each) }]),
  )
  samples = [...samples, { at: performance.now(), controls }].slice(-SAMPLES_KEPT)
}

function noteTap(event: PointerEvent): void {
  const last = tap?.event
  const repeated =
    last !== undefined &&
    isSoonAfter(event, last) &&
    Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP_PX
  tap = { event, repeated }
  key = undefined
}

function noteKey(event: KeyboardEvent): void {
  const last = key?.event
  const again = last?.target === event.target && isSoonAfter(event, last)
  const activates = event.key === 'Enter' || event.key === ' '
  key = activates ? { event, repeated: event.repeat || (again && isControl(event)) } : undefined
}

function checkClick(click: MouseEvent): void {
  const control = (click.target as Element).closest(GUARDED)
  if (!control) return
  // A click from the keyboard or a screen reader has no count, and is not aimed at a place.
  if (click.detail === 0 ? isMeantKey(control, click) : isMeantTap(control)) return
  click.preventDefault()
  click.stopImmediatePropagation()
  // The blink shows that the tap was seen and did nothing.
  control.animate({ opacity: [1, 0.3, 1] }, 250)
}

function isMeantTap(control: Element): boolean {
  if (!tap) return true
  if (tap.repeated) return false
  // Browsers send near misses to a control, so the point is clamped to its box.
  const { left, right, top, bottom } = control.getBoundingClientRect()
  const x = Math.min(Math.max(tap.event.clientX, left), right)
  const y = Math.min(Math.max(tap.event.clientY, top), bottom)
  return samplesBefore(tap.event).every(({ controls }) => {
    const was = controls.get(control)
    return was?.label === labelOf(control) && covers(was.box, x, y)
  })
}

/** The focus moves with its control, so keys need not wait for one that appeared or moved. */
function isMeantKey(control: Element, click: MouseEvent): boolean {
  if (!key || !isSoonAfter(click, key.event)) return true
  if (key.repeated) return false
  if (key.event.target !== control) return true
  return samplesBefore(key.event).every(({ controls }) => {
    const was = controls.get(control)
    return !was || was.label === labelOf(control)
  })
}

/** How the page looked from `SETTLE_MS` before `event` until now. */
function samplesBefore(event: Event): Sample[] {
  const first = samples.findLastIndex(({ at }) => at <= event.timeStamp - SETTLE_MS)
  return samples.slice(Math.max(first, 0))
}

function covers({ left, right, top, bottom }: DOMRect, x: number, y: number): boolean {
  return Math.max(left - x, x - right, top - y, y - bottom) <= SLACK_PX
}

function isSoonAfter(event: Event, earlier: Event): boolean {
  return event.timeStamp - earlier.timeStamp < SETTLE_MS
}

/** Measuring text that `content-visibility` skips would lay it out. Safari 16 skips none. */
function isDrawn(control: Element): boolean {
  return control.checkVisibility?.({ contentVisibilityAuto: true }) ?? true
}

function isControl({ target }: Event): boolean {
  return (target as Element).matches(GUARDED)
}

function labelOf(control: Element): string {
  return control.getAttribute('aria-label') ?? control.textContent ?? ''
}
