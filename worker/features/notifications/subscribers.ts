import type {
  AlertKind,
  PushChange,
  PushChoices,
  PushSubscription,
} from '../../../shared/protocol/push.ts'
import { PrefixedStore } from './prefixed-store.ts'

export interface Subscription extends PushSubscription {
  /** Where the push service can find this relay's operator, which VAPID requires. */
  readonly contact: string
}

export interface Subscriber {
  readonly subscription?: Subscription
  readonly choices: PushChoices
}

/** Where each device is reached, and what it wants. Choices outlive a subscription. */
export class Subscribers {
  readonly #store: PrefixedStore<Subscriber>

  constructor(kv: SyncKvStorage) {
    this.#store = new PrefixedStore(kv, 'device')
  }

  get(device: string): Subscriber {
    return this.#store.get(device) ?? { choices: { off: [], muted: [] } }
  }

  get devices(): string[] {
    return this.#store
      .entries()
      .flatMap(([device, { subscription }]) => (subscription ? [device] : []))
  }

  get isEmpty(): boolean {
    return this.devices.length === 0
  }

  wanting(kind: AlertKind, topic: string): string[] {
    const wants = ({ subscription, choices }: Subscriber): boolean =>
      subscription !== undefined && !choices.off.includes(kind) && !choices.muted.includes(topic)
    return this.#store.entries().flatMap(([device, each]) => (wants(each) ? [device] : []))
  }

  change(device: string, change: PushChange, contact: string): void {
    const before = this.get(device)
    const { subscription = before.subscription, choices = before.choices } = change
    const after = { subscription: subscription ? { ...subscription, contact } : undefined, choices }
    // Pages repeat their subscription each time that they open.
    if (JSON.stringify(after) === JSON.stringify(before)) return
    // A browser that pairs again is a new device at the old endpoint, and must be notified once.
    if (subscription) this.end(subscription.endpoint)
    this.#store.put(device, after)
  }

  end(endpoint: string): void {
    for (const [device, { subscription, choices }] of this.#store.entries()) {
      if (subscription?.endpoint === endpoint) this.#store.put(device, { choices })
    }
  }

  forget(device: string): void {
    this.#store.delete(device)
  }
}
