import type { PushMessage } from '../../../shared/protocol/push.ts'
import type { Delivery } from './post.ts'
import { PrefixedStore } from './prefixed-store.ts'

type WithoutBadge<Message> = Message extends { topic: string } ? Omit<Message, 'badge'> : never

/** A message that waits. Its badge is counted when it leaves. */
export type PushLetter = WithoutBadge<PushMessage>

/** One device's letters. They leave in order, so a clear never overtakes its alert. */
interface Tray {
  readonly letters: readonly PushLetter[]
  /** How often the first letter has failed. */
  readonly failures: number
  readonly dueAt: number
}

const RETRY_MS = [2_000, 10_000, 60_000, 300_000, 900_000]
const LONGEST_WAIT_MS = 60 * 60_000
const TRAY_LETTERS = 30
/** The free plan allows an invocation 50 requests, and a 413 makes a letter take two. */
const LETTERS_PER_ROUND = 24
/** The platform's limit on open connections. One that queued would use up its timeout. */
const AT_ONCE = 6

/** Messages that no push service has taken yet. They are saved, so a restart loses none. */
export class PushQueue {
  readonly #trays: PrefixedStore<Tray>
  /** The devices whose first letter is on its way. */
  readonly #sending = new Set<string>()

  constructor(kv: SyncKvStorage) {
    this.#trays = new PrefixedStore(kv, 'outbox')
  }

  get dueAt(): number {
    return Math.min(...this.#trays.entries().map(([, tray]) => tray.dueAt))
  }

  add(device: string, letter: PushLetter): void {
    const tray = this.#trays.get(device) ?? { letters: [], failures: 0, dueAt: Date.now() }
    // The first letter may be on its way, so the one after it makes room.
    const kept = tray.letters.length < TRAY_LETTERS ? tray.letters : tray.letters.toSpliced(1, 1)
    this.#save(device, { ...tray, letters: [...kept, letter] })
  }

  /** Takes an alert back. False if it has left. */
  recall(device: string, topic: string, id: string): boolean {
    const tray = this.#trays.get(device)
    const index = tray?.letters.findIndex(
      (letter) => letter.type === 'alert' && letter.topic === topic && letter.alert.id === id,
    )
    if (!tray || index === undefined || index < (this.#sending.has(device) ? 1 : 0)) return false
    this.#save(device, { ...tray, letters: tray.letters.toSpliced(index, 1) })
    return true
  }

  /** The device has a new address, to which the old one's troubles do not apply. */
  hurry(device: string): void {
    const tray = this.#trays.get(device)
    if (tray?.failures) this.#save(device, { ...tray, failures: 0, dueAt: Date.now() })
  }

  forget(device: string): void {
    this.#trays.delete(device)
  }

  /** Sends what is due, as far as one invocation may. What is left is still due. */
  async flush(send: (device: string, letter: PushLetter) => Promise<Delivery>): Promise<void> {
    let allowance = LETTERS_PER_ROUND
    const nextDue = (): [string, Tray] | undefined =>
      this.#trays
        .entries()
        .find(([device, { dueAt }]) => dueAt <= Date.now() && !this.#sending.has(device))
    const work = async (): Promise<void> => {
      for (let due = nextDue(); due && allowance-- > 0; due = nextDue()) {
        const [device, { letters }] = due
        this.#sending.add(device)
        try {
          this.#settle(device, await send(device, letters[0] as PushLetter))
        } finally {
          this.#sending.delete(device)
        }
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, work))
  }

  #settle(device: string, delivery: Delivery): void {
    const tray = this.#trays.get(device)
    if (!tray) return
    const backoff = RETRY_MS[tray.failures]
    if (delivery.outcome === 'later' && backoff !== undefined) {
      const wait = Math.min(Math.max(backoff, delivery.afterMs ?? 0), LONGEST_WAIT_MS)
      this.#save(device, { ...tray, failures: tray.failures + 1, dueAt: Date.now() + wait })
    } else {
      this.#save(device, { letters: tray.letters.slice(1), failures: 0, dueAt: Date.now() })
    }
  }

  #save(device: string, tray: Tray): void {
    if (tray.letters.length > 0) this.#trays.put(device, tray)
    else this.#trays.delete(device)
  }
}
