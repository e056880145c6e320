import type { Platform } from '../../../shared/client/platform/platform.ts'
import type { Ledger } from '../ledger.ts'
import { Life } from '../life.ts'
import { Network } from '../platform/network.ts'
import { Storage } from '../platform/store.ts'
import type { Timeline } from '../timeline.ts'
import type { Relay } from './relay.ts'

export interface Surroundings {
  readonly timeline: Timeline
  readonly relay: Relay
  readonly ledger: Ledger
}

/** What the tabs of one browser have in common. */
export interface Machine {
  readonly name: string
  readonly storage: Storage
  /** How far its wall clock is off. Timers do not follow it, as on a real machine. */
  skew: number
  clockWentBack?: boolean
}

/** A process with a clock, a store and a network, which is started again when it dies. */
export abstract class Party {
  readonly name: string
  readonly network: Network
  readonly machine: Machine
  life: Life
  platform: Platform
  protected readonly timeline: Timeline
  protected readonly ledger: Ledger
  protected readonly relay: Relay

  constructor(name: string, { timeline, relay, ledger }: Surroundings, machine?: Machine) {
    this.machine = machine ?? { name, storage: new Storage(timeline), skew: 0 }
    this.relay = relay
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
      store: this.machine.storage.open(life, (key) => this.saved(key)),
      clock: {
        now: () => timeline.now + this.machine.skew,
        after: (ms, task) => life.after(ms, task),
      },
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
}
