import type { App } from './app.ts'

/** Controls under 44 px either way; 32 for a line of a diff, 24 for a link in prose. Labels count. */
export function smallTargets({ page }: App) {
  return page.evaluate(() => {
    const scope = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document
    const controls = scope.querySelectorAll<HTMLInputElement>(
      'a, button, input, select, textarea, summary, [role="option"]',
    )
    const isRoomy = (element: Element) => {
      const { width, height } = element.getBoundingClientRect()
      const least = element.matches('.markdown a') ? 24 : element.matches('.review-line') ? 32 : 44
      return Math.round(Math.min(width, height)) >= least
    }
    return [...controls]
      .filter((control) => control.checkVisibility())
      .filter((control) => ![control, ...(control.labels ?? [])].some(isRoomy))
      .map(({ outerHTML, offsetWidth, offsetHeight }) =>
        [`${offsetWidth}x${offsetHeight}`, outerHTML.slice(0, 120)].join(' '),
      )
  })
}
