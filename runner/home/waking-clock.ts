import type { CancelTimer, Clock } from '../../shared/support/clock.ts'

/** A system sleep of any length counts for at most this long. */
const STRIDE_MS = 10_000

/**
 * A clock whose timers do not count time that the computer spends asleep. Node's timers count it on
 * some systems, so opening the lid would expire every approval, check and step at once.
 */
export function wakingClock(system: Clock): Clock {
  return {
    now: () => system.now(),
    after(ms, task) {
      let cancel: CancelTimer
      const wait = (left: number): void => {
        const next = left > STRIDE_MS ? (): void => wait(left - STRIDE_MS) : task
        cancel = system.after(Math.min(left, STRIDE_MS), next)
      }
      wait(ms)
      return () => cancel()
    },
  }
}
