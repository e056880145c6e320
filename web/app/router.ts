import { signal } from '@preact/signals'
import { paths } from './paths.ts'

export const path = signal(location.pathname)

export { paths }

/** Marks history entries whose predecessor is a page of this app. */
interface Visit {
  readonly from?: string
}

export function navigate(to: string, { replace = false } = {}): void {
  if (to === path.peek()) return
  if (replace) history.replaceState(history.state, '', to)
  else history.pushState({ from: path.peek() } satisfies Visit, '', to)
  path.value = location.pathname
}

export function previousPath(): string | undefined {
  return (history.state as Visit | null)?.from
}

/** Set while a step back is the app's own, and not the user's. */
let returning = false

/** Leaves for `to` without growing the history: by going back, where that leads there. */
export function returnTo(to: string): void {
  returning = previousPath() === to
  if (returning) history.back()
  else navigate(to, { replace: true })
}

/** A dialog has no entry in the history, so going back closes it and the step is undone. */
function closeDialogInstead(): boolean {
  const dialog = [...document.querySelectorAll<HTMLDialogElement>('dialog[open]')].at(-1)
  if (!dialog || path.peek() === paths.newTopic) return false
  history.pushState({ from: location.pathname } satisfies Visit, '', path.peek())
  dialog.close()
  return true
}

/** Keeps `path` current, and makes every plain link within the app a navigation. */
export function followHistory(): void {
  addEventListener('popstate', () => {
    if (returning || !closeDialogInstead()) path.value = location.pathname
    returning = false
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
