import { isBusy } from '../../../shared/protocol/status.ts'
import type { TopicSummary } from '../../../shared/protocol/workspace-frames.ts'
import { PrefixedStore } from './prefixed-store.ts'
import type { PushQueue } from './queue.ts'
import type { Subscribers } from './subscribers.ts'
import type { WorkspaceFacts } from './workspace-facts.ts'

/** Long enough for a change of network, or a restart of the relay. */
const GRACE_MS = 60_000

/** Notifies devices, once, of a runner that went offline during a turn and has not come back. */
export class LostRunners {
  /** When to report each absent runner. Infinity once that is done. */
  readonly #absent: PrefixedStore<number>
  readonly #facts: WorkspaceFacts
  readonly #subscribers: Subscribers
  readonly #queue: PushQueue

  constructor(
    kv: SyncKvStorage,
    facts: WorkspaceFacts,
    subscribers: Subscribers,
    queue: PushQueue,
  ) {
    this.#absent = new PrefixedStore(kv, 'absent')
    this.#facts = facts
    this.#subscribers = subscribers
    this.#queue = queue
  }

  get dueAt(): number {
    return Math.min(...this.#absent.entries().map(([, dueAt]) => dueAt))
  }

  review(topics?: readonly TopicSummary[]): void {
    const stranded = (this.#subscribers.isEmpty ? [] : (topics ?? this.#facts.topics())).filter(
      ({ status, runner }) => isBusy(status) && !this.#facts.isOnline(runner),
    )
    const runners = new Set(stranded.map(({ runner }) => runner))
    for (const [runner] of this.#absent.entries()) {
      if (!runners.has(runner)) this.#absent.delete(runner)
    }
    for (const runner of runners) {
      const dueAt = this.#absent.get(runner)
      if (dueAt === undefined) this.#absent.put(runner, Date.now() + GRACE_MS)
      else if (dueAt <= Date.now()) this.#tell(runner, stranded)
    }
  }

  /** Each device is notified once, under the first of the runner's topics that it has not muted. */
  #tell(runner: string, stranded: TopicSummary[]): void {
    this.#absent.put(runner, Number.POSITIVE_INFINITY)
    const told = new Set<string>()
    for (const { id: topic } of stranded.filter((each) => each.runner === runner)) {
      if (this.#facts.lastSeen(topic) !== undefined) continue
      for (const device of this.#subscribers.wanting('runnerLost', topic)) {
        if (!told.has(device)) this.#queue.add(device, { type: 'runnerLost', topic, runner })
        told.add(device)
      }
    }
  }
}
