import { lazy } from '../ui/lazy.tsx'

export const Diff = lazy<{ path: string; hunks: string }>(
  async () => (await import('./diff.tsx')).Diff,
  ({ path, hunks }) => <pre class="tool-text plain-text">{`${path}\n${hunks}`}</pre>,
)
