import type { Platform } from '../../../shared/client/platform/platform.ts'
import { PING, PONG } from '../../../shared/protocol/socket.ts'
import { type Clock, systemClock } from '../../../shared/support/clock.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { type Counts, type Reading, total } from '../../support/metered-relay.ts'

const STEP_MS = 1_000
/** Such a timer only lets another task go first, and must run while the clock stands still. */
const YIELD_MS = 10

/** One clock for the runner, the devices and the relay. After each step it lets them catch up. */
export class SteppedTime {
  readonly #clock = new FakeClock()
  readonly #readAt: (now: number) => Promise<Reading>
  readonly #sockets = new Set<{ pings: number; cut(): void }>()
  #sent = 0
  /** Goes up with all that happens on a socket, heartbeats aside. */
  #activity = 0
  #settled = { at: 0, activity: 0, dueAt: Number.POSITIVE_INFINITY }

  constructor(readAt: (now: number) => Promise<Reading>) {
    this.#readAt = readAt
  }

  get now() {
    return this.#clock.now()
  }

  govern(platform: Platform): Platform {
    const dial: Platform['dial'] = (url, protocols, events) => {
      const socket = { pings: 0, cut: () => events.close(1006) }
      this.#sockets.add(socket)
      this.#activity++
      const wire = platform.dial(url, protocols, {
        ...events,
        message: (text) => {
          if (text === PONG) socket.pings--
          else this.#activity++
          events.message(text)
        },
      })
      return {
        send: (text) => {
          if (text === PING) socket.pings++
          else {
            this.#sent++
            this.#activity++
          }
          wire.send(text)
        },
        close: () => {
          this.#sockets.delete(socket)
          this.#activity++
          wire.close()
        },
      }
    }
    const clock: Clock = {
      now: () => this.now,
      after: (ms, task) => (ms <= YIELD_MS ? systemClock : this.#clock).after(ms, task),
    }
    return { ...platform, dial, clock }
  }

  cutSockets() {
    for (const socket of [...this.#sockets]) socket.cut()
  }

  async pass(ms: number) {
    for (let left = ms; left > 0; left -= STEP_MS) {
      await this.#clock.advance(Math.min(left, STEP_MS))
      while ([...this.#sockets].some(({ pings }) => pings > 0)) await new Promise(setImmediate)
      const { at, activity, dueAt } = this.#settled
      const isStirring = this.#activity !== activity && this.now - at >= STEP_MS
      if (isStirring || dueAt <= this.now) await this.settle()
    }
  }

  /** Waits until the relay has handled all that was sent, and two looks find nothing new. */
  async settle(): Promise<Counts> {
    for (let quiet = 0; ; ) {
      const activity = this.#activity
      const { counts, running, dueAt } = await this.#readAt(this.now)
      const isBehind = running > 0 || total(counts.messages) < this.#sent
      quiet = isBehind || activity !== this.#activity ? 0 : quiet + 1
      this.#settled = { at: this.now, activity, dueAt: dueAt ?? Number.POSITIVE_INFINITY }
      if (quiet === 2) return counts
    }
  }
}
