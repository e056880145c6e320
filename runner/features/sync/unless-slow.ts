import type { Clock } from '../../../shared/support/clock.ts'

/** The longest that a turn waits for the image, at its start and again at its end. */
const LONGEST_WAIT_MS = 2_000

/** Undefined if `work` fails or is slow. It is left to finish by itself. */
export function unlessSlow<T>(clock: Clock, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const cancel = clock.after(LONGEST_WAIT_MS, () => resolve(undefined))
    work.then(resolve, () => resolve(undefined)).finally(cancel)
  })
}
