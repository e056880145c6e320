import { lazy } from '../../ui/lazy.tsx'

export const BreakpointList = lazy(
  async () => (await import('./breakpoints.tsx')).BreakpointList,
  () => null,
)

export const BreakpointDialog = lazy(
  async () => (await import('./breakpoints.tsx')).BreakpointDialog,
  () => null,
)

export const BreakpointButton = lazy(
  async () => (await import('./breakpoints.tsx')).BreakpointButton,
  () => null,
)
