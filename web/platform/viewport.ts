/**
 * Safari covers and pans the page for its keyboard, where other browsers shrink the page. This
 * exposes the hidden edges to CSS as `--hidden-top` and `--hidden-bottom`.
 */
export function followKeyboard(): void {
  const viewport = visualViewport
  if (!viewport) return
  const { documentElement: root } = document
  const measure = (): void => {
    // Pinch zoom also shrinks the viewport, and must not change the layout.
    const zoomed = Math.abs(viewport.scale - 1) > 0.01
    const top = zoomed ? 0 : viewport.offsetTop
    const bottom = zoomed ? 0 : root.clientHeight - viewport.height - top
    root.style.setProperty('--hidden-top', `${Math.max(0, Math.round(top))}px`)
    root.style.setProperty('--hidden-bottom', `${Math.max(0, Math.round(bottom))}px`)
  }
  viewport.addEventListener('resize', measure)
  viewport.addEventListener('scroll', measure)
}
