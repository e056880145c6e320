import { Problem } from './problem.ts'

/** The schemas of all results. They are loaded apart, so that a page paints without them. */
export function loadResults(): Promise<typeof import('./results.ts')> {
  return import('./results.ts').catch((cause) => {
    const message = 'The runner has answered, but the code that reads its answer did not load.'
    throw new Problem('offline', `${message} Reload the page.`, { cause })
  })
}
