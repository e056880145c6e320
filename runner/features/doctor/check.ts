import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import type { LoopbackOptions } from '../../cli/options.ts'

export interface Finding {
  readonly status: 'ok' | 'warning' | 'failed'
  /** What was found and, unless all is well, the remedy. */
  readonly detail: string
}

export interface DoctorOptions extends LoopbackOptions {
  /** Allows the checks that reach other companies' servers, or buzz a phone. */
  readonly live?: boolean
  /** The name of one of the runner's images, to examine in place of `default`. */
  readonly image?: string
}

/** A check changes no user data. It throws to fail, and returns undefined if it does not apply. */
export type Check = (context: Context, options: DoctorOptions) => Promise<Finding | undefined>

export const ok = (detail: string): Finding => ({ status: 'ok', detail })
export const warning = (detail: string): Finding => ({ status: 'warning', detail })

export type NamedFinding = Finding & { readonly check: string }

export async function findingsOf(
  check: string,
  run: () => ReturnType<Check>,
): Promise<NamedFinding[]> {
  try {
    const finding = await run()
    return finding ? [{ check, ...finding }] : []
  } catch (error) {
    return [{ check, status: 'failed', detail: messageOf(error) }]
  }
}

/** Tries something for each of several names, and fails with all that went wrong. */
export async function tryEach<T extends { readonly name: string }>(
  all: readonly T[],
  attempt: (each: T) => Promise<unknown>,
): Promise<string> {
  const failures: string[] = []
  for (const each of all) {
    await attempt(each).catch((error) => failures.push(`${each.name}: ${messageOf(error)}`))
  }
  if (failures.length > 0) throw new Problem('failed', failures.join(' '))
  return all.map(({ name }) => name).join(', ')
}
