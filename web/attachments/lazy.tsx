import { lazy } from '../ui/lazy.tsx'

export const LazyDraftChips = lazy(
  async () => (await import('./draft-chips.tsx')).DraftChips,
  () => null,
)

export const LazySentFiles = lazy(
  async () => (await import('./sent-files.tsx')).SentFiles,
  () => null,
)
