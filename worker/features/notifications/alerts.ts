import type { SealedAlert, TopicAlerts } from '../../../shared/protocol/push.ts'
import { HEARTBEAT_MS } from '../../../shared/protocol/socket.ts'
import { PrefixedStore, type Store } from './prefixed-store.ts'
import type { PushQueue } from './queue.ts'
import type { Subscribers } from './subscribers.ts'
import type { WorkspaceFacts } from './workspace-facts.ts'

/** An alert that was raised while someone seemed to be looking. */
interface Held {
  readonly topic: string
  readonly alert: SealedAlert
  readonly since: number
}

/** How long an approval may be on screen unanswered before it is pushed. */
const APPROVAL_DELAY_MS = 60_000
/** A live socket sends a heartbeat within this time. */
const HEARD_AGAIN_MS = HEARTBEAT_MS * 1.5

const dueAt = ({ alert, since }: Held): number =>
  since + (alert.kind === 'approval' ? APPROVAL_DELAY_MS : HEARD_AGAIN_MS)

const missingFrom = (others: TopicAlerts | undefined) => (alert: SealedAlert) =>
  !others?.standing.some(({ id }) => id === alert.id)

/** Decides, from changes in topics' open alerts, which devices are notified and when. */
export class AlertScheduler {
  readonly #held: PrefixedStore<Held>
  /** The devices that each open approval went to. */
  readonly #told: PrefixedStore<string[]>
  readonly #facts: WorkspaceFacts
  readonly #subscribers: Subscribers
  readonly #queue: PushQueue

  constructor(kv: Store, facts: WorkspaceFacts, subscribers: Subscribers, queue: PushQueue) {
    this.#held = new PrefixedStore(kv, 'held')
    this.#told = new PrefixedStore(kv, 'told')
    this.#facts = facts
    this.#subscribers = subscribers
    this.#queue = queue
  }

  get dueAt(): number {
    return Math.min(...this.#held.entries().map(([, held]) => dueAt(held)))
  }

  compare(topic: string, before: TopicAlerts | undefined, after: TopicAlerts | undefined): void {
    this.#withdraw(topic, before?.standing.filter(missingFrom(after)) ?? [], after?.answered ?? [])
    for (const alert of after?.standing.filter(missingFrom(before)) ?? []) {
      if (this.#subscribers.wanting(alert.kind, topic).length === 0) continue
      if (this.#facts.lastSeen(topic) === undefined) this.#send(topic, alert)
      else this.#held.put(`${topic}/${alert.id}`, { topic, alert, since: Date.now() })
    }
  }

  /** A viewer has left the topic. Unless their connection broke, they saw everything until now. */
  left(topic: string, willingly: boolean): void {
    const isWatched = this.#facts.lastSeen(topic) !== undefined
    for (const [key, held] of this.#held.entries(`${topic}/`)) {
      if (willingly && held.alert.kind !== 'approval') this.#held.delete(key)
      else if (!isWatched) this.#release(key, held)
    }
  }

  releaseDue(): void {
    for (const [key, held] of this.#held.entries()) {
      if (dueAt(held) > Date.now()) continue
      const wasSeen = (this.#facts.lastSeen(held.topic) ?? 0) > held.since
      if (wasSeen && held.alert.kind !== 'approval') this.#held.delete(key)
      else this.#release(key, held)
    }
  }

  #release(key: string, { topic, alert }: Held): void {
    this.#held.delete(key)
    this.#send(topic, alert)
  }

  #send(topic: string, alert: SealedAlert): void {
    const devices = this.#subscribers.wanting(alert.kind, topic)
    for (const device of devices) this.#queue.add(device, { type: 'alert', topic, alert })
    if (alert.kind === 'approval') this.#told.put(`${topic}/${alert.id}`, devices)
  }

  #withdraw(topic: string, gone: SealedAlert[], answered: TopicAlerts['answered']): void {
    const clears = new Map<string, string[]>()
    for (const { id } of gone) {
      const key = `${topic}/${id}`
      const answerer = answered.find(({ alert }) => alert === id)?.device
      for (const device of this.#told.get(key) ?? []) {
        if (this.#queue.recall(device, topic, id) || device === answerer) continue
        clears.set(device, [...(clears.get(device) ?? []), id])
      }
      this.#told.delete(key)
      this.#held.delete(key)
    }
    for (const [device, alerts] of clears) {
      if (!this.#subscribers.get(device).subscription) continue
      this.#queue.add(device, { type: 'clear', topic, alerts })
    }
  }
}
