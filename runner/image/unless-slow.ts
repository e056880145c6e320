import type { Clock } from '../../shared/support/clock.ts'
import { frozen } from './failures.ts'

/** The longest that a prompt or a command waits for an image that may be frozen. */
const LONGEST_WAIT_MS = 2_000

/** Undefined if `work` fails or is slow. It is left to finish by itself. */
export function unlessSlow<T>(
  clock: Clock,
  work: Promise<T>,
  ms = LONGEST_WAIT_MS,
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const cancel = clock.after(ms, () => resolve(undefined))
    work.then(resolve, () => resolve(undefined)).finally(cancel)
  })
}

/** Aborts the signal that `work` is given after `ms`, when nobody is waiting for it any longer. */
export function abortAfter<T>(
  clock: Clock,
  ms: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const abandoned = new AbortController()
  const cancel = clock.after(ms, () => abandoned.abort(frozen(ms)))
  return work(abandoned.signal).finally(cancel)
}
