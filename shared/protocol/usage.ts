import type { Usage } from './session.ts'

/** How full the context is, from 0 to 100. */
export function percentUsed({ used, capacity }: Usage): number | undefined {
  if (used === undefined || !capacity) return undefined
  return Math.min(100, Math.round((100 * used) / capacity))
}
