/** Moves the focus to an element. Where it is not in sight, `uncover` is called first. */
export function focusOn(selector: string, uncover: () => void): void {
  function focus(): boolean {
    const element = document.querySelector<HTMLElement>(selector)
    element?.focus()
    return element === document.activeElement
  }
  if (focus()) return
  if (document.querySelector(selector)) uncover()
  requestAnimationFrame(focus)
}
