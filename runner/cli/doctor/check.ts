import type { Context } from '../action.ts'
import type { PlaceOptions } from '../options.ts'

export interface Finding {
  readonly status: 'ok' | 'warning' | 'failed'
  /** What was found and, unless all is well, the remedy. */
  readonly detail: string
}

/** Looks, and changes nothing. A check fails by throwing. */
export type Check = (context: Context, options: PlaceOptions) => Promise<Finding>

export const ok = (detail: string): Finding => ({ status: 'ok', detail })
export const warning = (detail: string): Finding => ({ status: 'warning', detail })
