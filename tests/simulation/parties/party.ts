import type { Platform, Store } from '../../../shared/client/platform/platform.ts'
import type { Ledger } from '../ledger.ts'
import { Life } from '../life.ts'
import { Network } from '../platform/network.ts'
import type { Timeline } from '../timeline.ts'
import type { Relay } from './relay.ts'

export interface Surroundings {
  readonly timeline: Timeline
  readonly relay: Relay
  readonly ledger: Ledger
}

/** A machine with a clock, a store and a network, whose process is started again when it dies. */
export abstract class Party {
  readonly name: string
  readonly network: Network
  readonly stored = new Map<string, string>()
  life: Life
  platform: Platform
  /** How far its wall clock is off. Timers do not follow it, as on a real machine. */
  skew = 0
  protected readonly timeline: Timeline
  protected readonly ledger: Ledger

  constructor(name: string, { timeline, relay, ledger }: Surroundings) {
    this.name = name
    this.timeline = timeline
    this.ledger = ledger
    this.network = new Network(timeline, relay)
    this.#beBorn()
  }

  abstract start(): Promise<void>

  protected abstract died(): void

  protected saved(_key: string) {}

  #beBorn() {
    const { timeline, network } = this
    const life = new Life(timeline, this.name)
    this.life = life
    this.platform = {
      dial: network.dialFor(life),
      fetch: network.fetchFor(life),
      store: this.#storeFor(life),
      clock: { now: () => timeline.now + this.skew, after: (ms, task) => life.after(ms, task) },
    }
    life.onDeath(() => {
      this.died()
      timeline.after(timeline.random.pause(8_000), () => {
        timeline.trace?.(this.name, 'starts again')
        this.#beBorn()
        // A second crash during the recovery from the first is the harder case.
        if (timeline.random.chance(0.25)) this.life.doom(timeline.random.pause(12) - 1)
        void this.start()
      })
    })
  }

  #storeFor(life: Life): Store {
    const { stored } = this
    let last = Promise.resolve()
    const write = (change: () => void) => {
      last = last
        .then(() => life.sleep(this.timeline.random.pause(10)))
        .then(() => (life.step() ? change() : new Promise(() => {})))
      return last
    }
    return {
      get: async (key) => stored.get(key) && JSON.parse(stored.get(key)),
      values: async (prefix) =>
        [...stored].flatMap(([key, text]) => (key.startsWith(prefix) ? JSON.parse(text) : [])),
      delete: (key) => write(() => stored.delete(key)),
      set: (key, value) =>
        write(() => {
          stored.set(key, JSON.stringify(value))
          this.saved(key)
        }),
    }
  }
}
