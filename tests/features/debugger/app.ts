import { join } from 'node:path'
import { expect } from 'vitest'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { type App, DESKTOP } from '../../web/app.ts'
import { smallTargets } from '../../web/touch-targets.ts'

/** The parts of the Debug tab. */
export function debugTab({ page }: App) {
  const list = (name: string) => page.getByRole('list', { name })
  const source = page.getByRole('region', { name: 'Source' })
  return {
    source,
    outcome: page.getByRole('region', { name: 'Outcome' }),
    frame: (name: string) => list('Stack').getByRole('button', { name, exact: true }),
    variable: (name: string) =>
      list('Variables').getByRole('button', { name: new RegExp(`^${name} `) }),
    /** Waits until the process stands still at this expression. */
    at: (expression: string) =>
      expect
        .poll(() => page.locator('[aria-busy="false"] mark').allInnerTexts(), { timeout: 20_000 })
        .toEqual([expression]),
  }
}

/** Holds a screen to the standard of `screens.test.ts`, and saves it under `SCREENSHOTS`. */
export async function audit(app: App, name: string) {
  const { page } = app
  expect.soft(await accessibilityFaults(app), name).toEqual([])
  expect.soft(await smallTargets(app), name).toEqual([])
  const overflows = (boxes: Element[]) => boxes.some((box) => box.scrollWidth > box.clientWidth)
  const boxes = page.locator('html, .panel-scroll, .panel-actions, dialog')
  expect.soft(await boxes.evaluateAll(overflows), name).toBe(false)

  const folder = process.env.SCREENSHOTS
  const phone = page.viewportSize()
  if (!folder || !phone) return
  await page.screenshot({ path: join(folder, `phone-light-${name}.png`) })
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.setViewportSize(DESKTOP.viewport)
  await page.screenshot({ path: join(folder, `desktop-dark-${name}.png`) })
  await page.setViewportSize(phone)
}
