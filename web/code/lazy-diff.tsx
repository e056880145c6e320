import { lazy } from '../ui/lazy.tsx'
import type { DiffProps } from './diff.tsx'

export const LazyDiff = lazy<DiffProps>(
  async () => (await import('./diff.tsx')).Diff,
  ({ path, hunks }) => <pre class="tool-text plain-text">{`${path}\n${hunks}`}</pre>,
)
