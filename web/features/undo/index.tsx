import type { WebFeature } from '../../slots/feature.ts'
import { lazy } from '../../ui/lazy.tsx'

const ChangesCard = lazy(
  async () => (await import('./changes-card.tsx')).ChangesCard,
  () => null,
)

export const LazySyncHistory = lazy(
  async () => (await import('./history.tsx')).SyncHistory,
  () => null,
)

export const undoUi: WebFeature = {
  card: (item) => (item.kind === 'changes' ? <ChangesCard changes={item} /> : null),
}
