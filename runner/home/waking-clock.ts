import type { CancelTimer, Clock } from '../../shared/support/clock.ts'

/** The most that one sleep, however long, takes from a timer. */
const STRIDE_MS = 10_000

/**
 * A clock whose timers leave out the time that the computer sleeps. On some systems Node's count
 * it, and opening the lid would then expire every approval, check and step at once.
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
