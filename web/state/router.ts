import { signal } from '@preact/signals'
import { paths } from './paths.ts'

export const path = signal(location.pathname)

export { paths }

/** Browsers forget entries beyond about 50, and a step to a forgotten one does nothing. */
const TRAIL_ENTRIES = 20

/** What each of the app's entries in the history knows of those before it. */
interface Visit {
  readonly index: number
  /** Their paths, the nearest first. */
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

/** Set while a step back is the app's own, and not the user's. */
let returning = false

/** Leaves for `to` without growing the history: by going back, where that leads there. */
export function returnTo(to: string): void {
  const steps = currentVisit().trail.indexOf(to) + 1
  returning = steps > 0
  if (returning) history.go(-steps)
  else navigate(to, { replace: true })
}

/** Set by a view with levels of its own, while it has one to go up to. */
export const innerLevel: { leave?: () => void } = {}

/** Dialogs and a view's own levels have no entry in the history, so the step back is undone. */
function leaveInnerLevel(): boolean {
  const dialog = [...document.querySelectorAll<HTMLDialogElement>('dialog[open]')].at(-1)
  const leave = dialog ? () => dialog.close() : isNarrow() && innerLevel.leave
  if (!leave || path.peek() === paths.newTopic) return false
  push(path.peek())
  leave()
  return true
}

/** The list, the runs, a run, a topic and its panel, from the top down. */
function levelOf(page: string): number {
  if (page === paths.home) return 0
  if (page === paths.runs) return 1
  return page.startsWith(paths.run('')) ? 2 : page.split('/').length
}

/** On a phone, going back passes over pages that are not above the one that was left. */
function skipToLevelAbove(): boolean {
  const level = levelOf(path.peek())
  if (!isNarrow() || level === 0 || path.peek() === paths.newTopic) return false
  if (levelOf(location.pathname) < level) return false
  returnTo(currentVisit().trail.find((page) => levelOf(page) < level) ?? paths.home)
  return returning
}

/** A page that a link or a notification opened has nothing above it to go back to. */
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
