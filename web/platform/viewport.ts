/**
 * Safari lays its keyboard over the page, and pans, where other browsers shrink the page. This
 * gives the styles the edges that are out of sight, as `--hidden-top` and `--hidden-bottom`.
 */
export function followKeyboard(): void {
  const viewport = visualViewport
  if (!viewport) return
  const { documentElement: root } = document
  const measure = (): void => {
    // A pinch shrinks the viewport too, and must be left to magnify.
    const zoomed = Math.abs(viewport.scale - 1) > 0.01
    const top = zoomed ? 0 : viewport.offsetTop
    const bottom = zoomed ? 0 : root.clientHeight - viewport.height - top
    root.style.setProperty('--hidden-top', `${Math.max(0, Math.round(top))}px`)
    root.style.setProperty('--hidden-bottom', `${Math.max(0, Math.round(bottom))}px`)
  }
  viewport.addEventListener('resize', measure)
  viewport.addEventListener('scroll', measure)
}
