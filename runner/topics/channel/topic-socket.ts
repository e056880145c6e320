import type { Membership } from '../../../shared/client/device/membership.ts'
import { readBlob } from '../../../shared/client/topic/blobs.ts'
import { places } from '../../../shared/crypto/places.ts'
import { type Link, LONGEST_QUOTA_RETRY_MS } from '../../../shared/link/link.ts'
import { persistently } from '../../../shared/link/waiting.ts'
import type { BlobRef } from '../../../shared/protocol/content.ts'
import type { Delta } from '../../../shared/protocol/entries.ts'
import type { Head } from '../../../shared/protocol/head.ts'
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
import { HeldBatches } from './held-batches.ts'
import { sealBatch } from './seal-batch.ts'

interface TopicSocketEvents {
  command(command: SealedCommand): Promise<void>
  /** The relay's log is not the one that the journal remembers, so its head may be out of date. */
  diverged(): void
  online(): void
  /** A device has begun to show the topic, and has missed what was not sent live. */
  watched(): void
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
  readonly #held: HeldBatches
  #isWatched = true
  /** No batch up to this one is held. */
  #wantedUpTo = 0
  /** A device that began to watch is told when the relay has this batch. */
  #caughtUpAt: number | undefined
  readonly #quotaRetry: Timer
  #quotaPause = FIRST_QUOTA_RETRY_MS
  /** How far sending has got on the present socket. Each new socket starts a new round. */
  #round = { sent: 0, pumping: false }

  constructor(topic: string, membership: Membership, journal: Journal, events: TopicSocketEvents) {
    this.#topic = topic
    this.#membership = membership
    this.#journal = journal
    this.#events = events
    this.#held = new HeldBatches(membership.platform.clock, () => this.pump())
    this.#quotaRetry = new Timer(membership.platform.clock)
    this.#link = membership.link(`/topics/${topic}`, 'runner', {
      incoming: ToTopicRunner,
      hello: (): FromTopicRunner => ({ type: 'hello', found: CREATED_HERE in journal.local }),
      receive: (frame) => this.#receive(frame),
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

  /** Sends all that is journaled, whether or not a device is watching. */
  sendAll(): void {
    this.#wantedUpTo = this.#journal.lastSeq
    this.#held.release()
  }

  send(frame: FromTopicRunner): void {
    this.#link.send(frame)
  }

  sendLive(delta: Delta): void {
    if (!this.isOnline || !this.#isWatched) return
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
    this.#held.takeAll()
    this.#link.close()
  }

  #receive(frame: ToTopicRunner): void | Promise<void> {
    switch (frame.type) {
      case 'welcome':
        return this.#resume(frame.seq)
      case 'command':
        return this.#events.command(frame.command)
      case 'watched':
        this.#isWatched = frame.watched
        if (!frame.watched) return
        this.#events.watched()
        this.sendAll()
        this.#caughtUpAt = this.#journal.lastSeq
        return this.#reportCaughtUp()
    }
  }

  #reportCaughtUp(): void {
    if (this.#caughtUpAt === undefined || this.#journal.acknowledged < this.#caughtUpAt) return
    this.#caughtUpAt = undefined
    this.send({ type: 'caughtUp' })
  }

  #startRound(sent: number, pumping = false): object {
    this.#held.takeAll()
    this.#round = { sent, pumping }
    return this.#round
  }

  #resume(relaySeq: number): void {
    const agrees = this.#journal.resumeAt(relaySeq)
    this.#isWatched = true
    this.#startRound(relaySeq)
    if (!agrees) this.#events.diverged()
    else if (relaySeq === this.#journal.lastSeq) this.#events.drained()
  }

  async #sendPending(): Promise<void> {
    const round = this.#round
    const isCurrent = (): boolean => round === this.#round && this.isOnline
    while (isCurrent() && this.#takeUntilDue()) {
      const plain = this.#held.takeAll()
      const first = round.sent - plain.length + 1
      const earlier = await Promise.all(
        plain.map((each, index) => sealBatch(this.#membership, this.#topic, first + index, each)),
      )
      const batch = earlier.pop()
      if (!batch || !isCurrent()) break
      this.#link.request({ type: 'append', batch, ...(earlier.length > 0 && { earlier }) }).then(
        () => this.#saved(batch.seq),
        (error) => this.#failed(round, error),
      )
    }
    round.pumping = false
  }

  /** Takes batches from the journal until they must be sent. False if none need be yet. */
  #takeUntilDue(): boolean {
    const journal = this.#journal
    const inFlight = this.#round.sent - this.#held.count - journal.acknowledged
    const { card }: Head = journal.head
    while (
      !this.#held.isDue &&
      inFlight < BATCHES_IN_FLIGHT &&
      this.#round.sent < journal.lastSeq
    ) {
      const seq = ++this.#round.sent
      const mayWait = !this.#isWatched && card?.turn !== undefined && seq > this.#wantedUpTo
      this.#held.add(journal.takeForSending(seq), mayWait)
    }
    return this.#held.isDue
  }

  #saved(seq: number): void {
    this.#quotaPause = FIRST_QUOTA_RETRY_MS
    this.#journal.acknowledge(seq)
    this.#reportCaughtUp()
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
    const paused = this.#startRound(0, true)
    this.#quotaRetry.restart(this.#quotaPause, () => {
      if (this.#round !== paused) return
      this.#startRound(this.#journal.acknowledged)
      this.pump()
    })
    this.#quotaPause = Math.min(2 * this.#quotaPause, LONGEST_QUOTA_RETRY_MS)
  }
}
