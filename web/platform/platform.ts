import type { Platform } from '../../shared/client/platform.ts'
import { dialWebSocket } from '../../shared/link/wire.ts'
import { systemClock } from '../../shared/support/clock.ts'
import { browserStore } from './store.ts'

export const platform: Platform = {
  dial: dialWebSocket,
  fetch: (url, init) => fetch(url, init),
  store: browserStore(),
  clock: systemClock,
}
