import type { Membership } from '../../../shared/client/device/membership.ts'
import { readBlob } from '../../../shared/client/topic/blobs.ts'
import { places } from '../../../shared/crypto/places.ts'
import { type Link, LONGEST_QUOTA_RETRY_MS } from '../../../shared/link/link.ts'
import { persistently } from '../../../shared/link/waiting.ts'
import type { BlobRef } from '../../../shared/protocol/content.ts'
import type { Delta } from '../../../shared/protocol/entries.ts'
import { isProblem, Problem, toProblemData } from '../../../shared/protocol/problem.ts'
import {
  type FromTopicRunner,
  type SealedCommand,
  ToTopicRunner,
} from '../../../shared/protocol/topic-frames.ts'
import type { Bytes } from '../../../shared/support/bytes.ts'
import { Timer } from '../../../shared/support/clock.ts'
import { Serial } from '../../../shared/support/serial.ts'
import type { Journal } from '../journal/journal.ts'
import { sealBatch } from './seal-batch.ts'

interface TopicSocketEvents {
  command(command: SealedCommand): Promise<void>
  /** The relay's log is not the one that the journal remembers, so its head may be out of date. */
  diverged(): void
  online(): void
  /** The relay has everything in the journal. */
  drained(): void
}

const BATCHES_IN_FLIGHT = 16
const FIRST_QUOTA_RETRY_MS = 500

/** Set in the journal of a topic that the runner created, which the relay may not know yet. */
export const CREATED_HERE = 'foundedHere'

/** A runner's socket to one topic: it sends the journal's batches in order until each is saved. */
export class TopicSocket {
  readonly #topic: string
  readonly #membership: Membership
  readonly #journal: Journal
  readonly #events: TopicSocketEvents
  readonly #link: Link<ToTopicRunner, FromTopicRunner>
  readonly #liveOrder = new Serial()
  readonly #quotaRetry: Timer
  #quotaPause = FIRST_QUOTA_RETRY_MS
  /** How far sending has got on the present socket. Each new socket starts a new round. */
  #round = { sent: 0, pumping: false }

  constructor(topic: string, membership: Membership, journal: Journal, events: TopicSocketEvents) {
    this.#topic = topic
    this.#membership = membership
    this.#journal = journal
    this.#events = events
    this.#quotaRetry = new Timer(membership.platform.clock)
    this.#link = membership.link(`/topics/${topic}`, 'runner', {
      incoming: ToTopicRunner,
      hello: (): FromTopicRunner => ({ type: 'hello', found: CREATED_HERE in journal.local }),
      receive: (frame) =>
        frame.type === 'welcome' ? this.#resume(frame.seq) : events.command(frame.command),
      online: () => {
        this.pump()
        events.online()
      },
    })
  }

  get isOnline(): boolean {
    return this.#link.isOnline.peek()
  }

  pump(): void {
    const round = this.#round
    if (round.pumping) return
    round.pumping = true
    this.#sendPending().catch((error) => this.#failed(round, error))
  }

  send(frame: FromTopicRunner): void {
    this.#link.send(frame)
  }

  sendLive(delta: Delta): void {
    if (!this.isOnline) return
    const sealing = this.#membership.keyring.seal(places.live(this.#topic), delta)
    void this.#liveOrder.run(async () => this.#link.send({ type: 'live', body: await sealing }))
  }

  readBlob(blob: BlobRef, signal: AbortSignal): Promise<Bytes> {
    return readBlob(this.#membership.keyring, this.#topic, blob, (frame) =>
      persistently(this.#link, () => this.#link.request(frame), signal),
    )
  }

  probe(): void {
    this.#link.probe()
  }

  /** Closes for good when the present socket closes, instead of reconnecting. */
  closeWithSocket(): void {
    this.#link.isOnline.subscribe((isOnline) => isOnline || this.close())
  }

  close(): void {
    this.#quotaRetry.stop()
    this.#link.close()
  }

  #resume(relaySeq: number): void {
    const agrees = this.#journal.resumeAt(relaySeq)
    this.#round = { sent: relaySeq, pumping: false }
    if (!agrees) this.#events.diverged()
    else if (relaySeq === this.#journal.lastSeq) this.#events.drained()
  }

  async #sendPending(): Promise<void> {
    const round = this.#round
    const journal = this.#journal
    const isCurrent = (): boolean => round === this.#round && this.isOnline
    while (
      isCurrent() &&
      round.sent < Math.min(journal.lastSeq, journal.acknowledged + BATCHES_IN_FLIGHT)
    ) {
      const seq = ++round.sent
      const plain = journal.takeForSending(seq)
      const batch = await sealBatch(this.#membership, this.#topic, seq, plain)
      if (!isCurrent()) break
      this.#link.request({ type: 'append', batch }).then(
        () => this.#saved(seq),
        (error) => this.#failed(round, error),
      )
    }
    round.pumping = false
  }

  #saved(seq: number): void {
    this.#quotaPause = FIRST_QUOTA_RETRY_MS
    this.#journal.acknowledge(seq)
    if (seq === this.#journal.lastSeq) this.#events.drained()
    else this.pump()
  }

  /** Whatever went wrong, the batch is still in the journal, and the next socket starts from it. */
  #failed(round: object, error: unknown): void {
    if (round !== this.#round || !this.isOnline || isProblem(error, 'offline')) return
    if (isProblem(error, 'quota')) this.#waitOutQuota()
    else this.#link.drop(Problem.from(toProblemData(error)))
  }

  /** Keeps the socket, on which live text still reaches devices. */
  #waitOutQuota(): void {
    const paused = { sent: 0, pumping: true }
    this.#round = paused
    this.#quotaRetry.restart(this.#quotaPause, () => {
      if (this.#round !== paused) return
      this.#round = { sent: this.#journal.acknowledged, pumping: false }
      this.pump()
    })
    this.#quotaPause = Math.min(2 * this.#quotaPause, LONGEST_QUOTA_RETRY_MS)
  }
}
