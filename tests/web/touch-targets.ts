import type { App } from './app.ts'

/** Controls under 44 px either way, but for links in prose and lines of a diff. Labels count. */
export function smallTargets({ page }: App) {
  return page.evaluate(() => {
    const scope = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document
    const controls = scope.querySelectorAll<HTMLInputElement>(
      'a, button, input, select, textarea, summary, [role="option"]',
    )
    const isRoomy = (element: Element) => {
      const { width, height } = element.getBoundingClientRect()
      return Math.round(Math.min(width, height)) >= 44
    }
    return [...controls]
      .filter(
        (control) => control.checkVisibility() && !control.matches('.markdown a, .review-line'),
      )
      .filter((control) => ![control, ...(control.labels ?? [])].some(isRoomy))
      .map(({ outerHTML, offsetWidth, offsetHeight }) =>
        [`${offsetWidth}x${offsetHeight}`, outerHTML.slice(0, 120)].join(' '),
      )
  })
}
