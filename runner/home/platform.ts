import type { Platform } from '../../shared/client/platform/platform.ts'
import type { CancelTimer, Clock } from '../../shared/support/clock.ts'
import { systemClock } from '../../shared/support/clock.ts'
import { dial } from '../system/network/dial.ts'
import { request } from '../system/network/request.ts'
import { nodeCipher } from './cipher.ts'

/** A system sleep of any length counts for at most this long. */
const STRIDE_MS = 10_000

/** What the client needs to run under Node, as the device that lives in `home`. */
export function nodePlatform(home: Pick<Platform, 'store'>): Platform {
  return {
    dial,
    fetch: request,
    store: home.store,
    clock: wakingClock(systemClock),
    cipher: nodeCipher,
  }
}

/**
 * A clock whose timers do not count time that the computer spends asleep. Node's timers count it on
 * some systems, so opening the lid would expire every approval, check and step at once.
 */
function wakingClock(system: Clock): Clock {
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
