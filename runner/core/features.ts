import { signal } from '@preact/signals-core'
import type { RunnerOptions } from './options.ts'
import type { RunnerDeps } from './runner.ts'

/** Starts what topics share, and says which features each topic gets. */
export async function startFeatures(
  _options: RunnerOptions,
): Promise<Pick<RunnerDeps, 'features' | 'news' | 'close'>> {
  return {
    news: signal({}),
    features: () => [],
    close: async () => {},
  }
}
