import type { PushMessage } from '../../../shared/protocol/push.ts'
import type { Delivery } from './post.ts'
import { type BatchingStore, PrefixedStore } from './prefixed-store.ts'

type WithoutBadge<Message> = Message extends { topic: string } ? Omit<Message, 'badge'> : never

/** A message that waits. Its badge is counted when it leaves. */
export type QueuedPush = WithoutBadge<PushMessage>

/** One device's messages. They are sent in order, so a clear never overtakes its alert. */
interface DeviceQueue {
  /** The field keeps the name under which it is stored. */
  readonly letters: readonly QueuedPush[]
  /** How often the first message has failed. */
  readonly failures: number
  readonly dueAt: number
}

const RETRY_MS = [2_000, 10_000, 60_000, 300_000, 900_000]
const LONGEST_WAIT_MS = 60 * 60_000
const MESSAGES_PER_DEVICE = 30
/** The free plan allows an invocation 50 requests, and a 413 makes a message take two. */
const MESSAGES_PER_ROUND = 24
/** The platform's limit on open connections. One that queued would use up its timeout. */
const AT_ONCE = 6

/** Messages that no push service has taken yet. They are saved, so a restart loses none. */
export class PushQueue {
  readonly #store: BatchingStore
  readonly #queues: PrefixedStore<DeviceQueue>
  /** The devices whose first message is on its way. */
  readonly #sending = new Set<string>()

  constructor(store: BatchingStore) {
    this.#store = store
    this.#queues = new PrefixedStore(store, 'outbox')
  }

  get dueAt(): number {
    return Math.min(...this.#queues.entries().map(([, queue]) => queue.dueAt))
  }

  add(device: string, message: QueuedPush): void {
    const queue = this.#queues.get(device) ?? { letters: [], failures: 0, dueAt: Date.now() }
    // The first message may be in flight, so the second is dropped to make room.
    const kept =
      queue.letters.length < MESSAGES_PER_DEVICE ? queue.letters : queue.letters.toSpliced(1, 1)
    this.#save(device, { ...queue, letters: [...kept, message] })
  }

  /** Removes an alert from the queue. False if it has already been sent. */
  recall(device: string, topic: string, id: string): boolean {
    const queue = this.#queues.get(device)
    const index = queue?.letters.findIndex(
      (message) => message.type === 'alert' && message.topic === topic && message.alert.id === id,
    )
    if (!queue || index === undefined || index < (this.#sending.has(device) ? 1 : 0)) return false
    this.#save(device, { ...queue, letters: queue.letters.toSpliced(index, 1) })
    return true
  }

  /** The device has a new endpoint, so the old one's failures no longer count. */
  resetBackoff(device: string): void {
    const queue = this.#queues.get(device)
    if (queue?.failures) this.#save(device, { ...queue, failures: 0, dueAt: Date.now() })
  }

  forget(device: string): void {
    this.#queues.delete(device)
  }

  /** Sends what is due, as far as one invocation may. What is left is still due. */
  async flush(send: (device: string, message: QueuedPush) => Promise<Delivery>): Promise<void> {
    let allowance = MESSAGES_PER_ROUND
    const nextDue = (): [string, DeviceQueue] | undefined =>
      this.#queues
        .entries()
        .find(([device, { dueAt }]) => dueAt <= Date.now() && !this.#sending.has(device))
    const work = async (): Promise<void> => {
      for (let due = nextDue(); due && allowance-- > 0; due = nextDue()) {
        const [device, { letters }] = due
        this.#sending.add(device)
        try {
          const delivery = await send(device, letters[0] as QueuedPush)
          // The round's outcomes share a write. A crash before it only has a message sent again.
          this.#store.unsaved(() => this.#settle(device, delivery))
        } finally {
          this.#sending.delete(device)
        }
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, work)).finally(() => this.#store.save())
  }

  #settle(device: string, delivery: Delivery): void {
    const queue = this.#queues.get(device)
    if (!queue) return
    const backoff = RETRY_MS[queue.failures]
    if (delivery.outcome === 'later' && backoff !== undefined) {
      const wait = Math.min(Math.max(backoff, delivery.afterMs ?? 0), LONGEST_WAIT_MS)
      this.#save(device, { ...queue, failures: queue.failures + 1, dueAt: Date.now() + wait })
    } else {
      this.#save(device, { letters: queue.letters.slice(1), failures: 0, dueAt: Date.now() })
    }
  }

  #save(device: string, queue: DeviceQueue): void {
    if (queue.letters.length > 0) this.#queues.put(device, queue)
    else this.#queues.delete(device)
  }
}
