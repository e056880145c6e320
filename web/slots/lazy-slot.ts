import { lazy } from '../ui/lazy.tsx'

/** A `Slot` for the sidebar, which is painted before the features have arrived. */
export const LazySlot = lazy(
  async () => (await import('./slot.tsx')).Slot,
  () => null,
)
