import { signal } from '@preact/signals'
import { paths } from './paths.ts'

export const path = signal(location.pathname)
/** The query of the address at which the page opened. */
export const firstQuery = new URLSearchParams(location.search)

export { paths }

/** Browsers forget entries beyond about 50, and a step to a forgotten one does nothing. */
const TRAIL_ENTRIES = 20

/** The state that the app stores with each entry of the browser's history. */
interface Visit {
  readonly index: number
  /** The paths of the entries before it, the nearest first. */
  readonly trail: readonly string[]
}

function currentVisit(): Visit {
  return { index: 0, trail: [], ...(history.state as Partial<Visit> | null) }
}

let shownIndex = currentVisit().index

/** Whether one pane fills the screen, as in shell.css. */
export const isNarrow = (): boolean => matchMedia('(width < 800px)').matches

function push(to: string): void {
  const { index, trail } = currentVisit()
  shownIndex = index + 1
  const visit: Visit = {
    index: shownIndex,
    trail: [location.pathname, ...trail].slice(0, TRAIL_ENTRIES),
  }
  history.pushState(visit, '', to)
}

export function navigate(to: string, { replace = false } = {}): void {
  if (to === path.peek()) return
  if (replace) history.replaceState(history.state, '', to)
  else push(to)
  path.value = location.pathname
}

export function previousPath(): string | undefined {
  return currentVisit().trail[0]
}

/** True while the app, rather than the user, is going back. */
let returning = false

/** Goes to `to` without adding to the history. It goes back if `to` is an earlier entry. */
export function returnTo(to: string): void {
  const steps = currentVisit().trail.indexOf(to) + 1
  returning = steps > 0
  if (returning) history.go(-steps)
  else navigate(to, { replace: true })
}

/** A view with its own levels sets `leave` while it has a level to go up to. */
export const innerLevel: { leave?: () => void } = {}

/**
 * Makes Back close a dialog or leave a view's inner level. These have no entry in the history, so
 * the entry that Back removed is pushed again.
 */
function leaveInnerLevel(): boolean {
  const dialog = [...document.querySelectorAll<HTMLDialogElement>('dialog[open]')].at(-1)
  const leave = dialog ? () => dialog.close() : isNarrow() && innerLevel.leave
  if (!leave || path.peek() === paths.newTopic) return false
  push(path.peek())
  leave()
  return true
}

/** A page's depth. From the top down: the list, the runs, a run, a topic, its panel. */
function levelOf(page: string): number {
  if (page === paths.home) return 0
  if (page === paths.runs) return 1
  return page.startsWith(paths.run('')) ? 2 : page.split('/').length
}

/** On a phone, Back skips pages until it reaches one above the page that was left. */
function skipToLevelAbove(): boolean {
  const level = levelOf(path.peek())
  if (!isNarrow() || level === 0 || path.peek() === paths.newTopic) return false
  if (levelOf(location.pathname) < level) return false
  returnTo(currentVisit().trail.find((page) => levelOf(page) < level) ?? paths.home)
  return returning
}

/** Gives a page opened by a link or a notification the history that Back needs to go up. */
function addLevelsAbove(): void {
  const page = location.pathname
  if (history.state || page === paths.home || !isNarrow()) return
  history.replaceState(null, '', paths.home)
  const topic = /^(\/topics\/[^/]+)\/./.exec(page)?.[1]
  if (topic) push(topic)
  push(page)
}

/** Keeps `path` current, and makes every plain link within the app a navigation. */
export function followHistory(): void {
  addLevelsAbove()
  addEventListener('popstate', () => {
    // Opening a pairing link in this page raises the event too, and is no step back.
    const userWentBack = !returning && !location.hash && currentVisit().index < shownIndex
    returning = false
    shownIndex = currentVisit().index
    if (userWentBack && (leaveInnerLevel() || skipToLevelAbove())) return
    path.value = location.pathname
  })
  addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey
    if (!link || link.target || link.download || link.origin !== location.origin) return
    if (modified || event.defaultPrevented) return
    event.preventDefault()
    navigate(link.pathname)
  })
}
