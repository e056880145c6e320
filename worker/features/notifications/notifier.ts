import { countsInBadge } from '../../../shared/features/notifications/badge.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { PushChange, PushMessage, PushState } from '../../../shared/protocol/push.ts'
import { refuseAddress } from './address.ts'
import { AlertScheduler } from './alerts.ts'
import { LostRunners } from './lost-runners.ts'
import { checkKeys, type Delivery, post } from './post.ts'
import type { BatchingStore } from './prefixed-store.ts'
import { PushQueue } from './queue.ts'
import { Subscribers } from './subscribers.ts'
import { vapidKey } from './vapid.ts'
import type { WorkspaceFacts } from './workspace-facts.ts'

/** A workspace's notifications. It has no timers: its owner calls `runDue` at `dueAt`. */
export class Notifier {
  readonly alerts: AlertScheduler
  readonly lostRunners: LostRunners
  readonly #kv: SyncKvStorage
  readonly #underWay: BatchingStore
  readonly #facts: WorkspaceFacts
  readonly #hosts: string | undefined
  readonly #subscribers: Subscribers
  readonly #queue: PushQueue

  /** `underWay` keeps the alerts and messages that have not been dealt with yet. */
  constructor(
    kv: SyncKvStorage,
    underWay: BatchingStore,
    facts: WorkspaceFacts,
    hosts: string | undefined,
  ) {
    this.#kv = kv
    this.#underWay = underWay
    this.#facts = facts
    this.#hosts = hosts
    this.#subscribers = new Subscribers(kv)
    this.#queue = new PushQueue(underWay)
    this.alerts = new AlertScheduler(underWay, facts, this.#subscribers, this.#queue)
    this.lostRunners = new LostRunners(kv, facts, this.#subscribers, this.#queue)
  }

  /** Infinity when nothing waits. */
  get dueAt(): number {
    return Math.min(this.alerts.dueAt, this.lostRunners.dueAt, this.#queue.dueAt)
  }

  get subscribed(): string[] {
    return this.#subscribers.devices
  }

  async runDue(): Promise<void> {
    if (this.alerts.dueAt <= Date.now()) this.#underWay.together(() => this.alerts.releaseDue())
    if (this.lostRunners.dueAt <= Date.now()) this.lostRunners.review()
    if (this.#queue.dueAt > Date.now()) return
    const badge = this.#facts
      .topics()
      .filter(({ alerts }) => alerts?.standing.some(countsInBadge)).length
    await this.#queue.flush((device, message) => this.#send(device, { ...message, badge }))
  }

  async state(device: string): Promise<PushState> {
    const { publicKey } = await vapidKey(this.#kv)
    const { subscription, choices } = this.#subscribers.get(device)
    return { publicKey, endpoint: subscription?.endpoint, choices }
  }

  async change(device: string, change: PushChange, contact: string): Promise<void> {
    const { subscription } = change
    if (subscription) {
      const refusal = refuseAddress(subscription.endpoint, this.#hosts)
      if (refusal) throw refusal
      await checkKeys(subscription)
      const earlier = this.#subscribers.get(device).subscription
      if (subscription.endpoint !== earlier?.endpoint) this.#queue.resetBackoff(device)
    }
    this.#subscribers.change(device, change, contact)
  }

  async test(device: string): Promise<void> {
    const delivery = await this.#send(device, { type: 'test' })
    if (delivery.outcome === 'sent') return
    throw new Problem(delivery.outcome === 'gone' ? 'expired' : 'failed', delivery.reason)
  }

  forgetDevice(device: string): void {
    this.#subscribers.forget(device)
    this.#queue.forget(device)
  }

  async #send(device: string, message: PushMessage): Promise<Delivery> {
    const key = await vapidKey(this.#kv)
    const { subscription } = this.#subscribers.get(device)
    if (!subscription) {
      return {
        outcome: 'gone',
        reason: 'Notifications are off on this device. Turn them on first.',
      }
    }
    // The list may have been shortened since the device subscribed.
    const refusal = refuseAddress(subscription.endpoint, this.#hosts)
    if (refusal) return { outcome: 'refused', reason: refusal.message }
    const delivery = await post(message, subscription, key)
    if (delivery.outcome !== 'gone') return delivery
    this.#subscribers.end(subscription.endpoint)
    const wasRenewed = this.#subscribers.get(device).subscription !== undefined
    return wasRenewed ? { ...delivery, outcome: 'later' } : delivery
  }
}
