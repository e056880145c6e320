import { lazy } from '../ui/lazy.tsx'

/** A `Slot` for the sidebar, whose first paint does not wait for the features. */
export const LazySlot = lazy(
  async () => (await import('./slot.tsx')).Slot,
  () => null,
  { preload: true },
)
