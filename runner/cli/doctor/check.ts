import { messageOf } from '../../../shared/protocol/problem.ts'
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

export type NamedFinding = Finding & { readonly check: string }

export async function findingOf(check: string, run: () => Promise<Finding>): Promise<NamedFinding> {
  try {
    return { check, ...(await run()) }
  } catch (error) {
    return { check, status: 'failed', detail: messageOf(error) }
  }
}
