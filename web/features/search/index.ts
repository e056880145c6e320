import type { WebFeature } from '../../slots/feature.ts'
import { lazy } from '../../ui/lazy.tsx'

const TranscriptResults = lazy(
  async () => (await import('./results.tsx')).TranscriptResults,
  () => null,
)

export const searchUi: WebFeature = {
  slots: { searchResults: TranscriptResults },
}
