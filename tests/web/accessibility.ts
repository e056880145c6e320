import axe from 'axe-core'
import type { App } from './app.ts'

/** What axe finds on the page as it is now, in the dark theme and the light. */
export async function accessibilityFaults({ page }: App) {
  await page.evaluate(axe.source)
  const faults = []
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run()')
    faults.push(...violations.map(({ id, nodes }) => [id, nodes[0]?.html]))
  }
  return faults
}
