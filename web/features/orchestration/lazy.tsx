import { lazy } from '../../ui/lazy.tsx'

export const RunsPage = lazy(
  async () => (await import('./runs-page.tsx')).RunsPage,
  () => null,
)

export const RunPage = lazy<{ id: string }>(
  async () => (await import('./run-page.tsx')).RunPage,
  () => null,
)

export const ActiveRuns = lazy(
  async () => (await import('./run-list.tsx')).ActiveRuns,
  () => null,
)
