import { type ReadonlySignal, signal } from '@preact/signals-core'
import { places } from '../../crypto/places.ts'
import { laneOf, Outcome, type TopicDraft } from '../../protocol/commands.ts'
import type { TopicCard } from '../../protocol/head.ts'
import { isProblem, Problem, parseOrRefuse, toProblemData } from '../../protocol/problem.ts'
import { type FromViewer, Receipt, type Settled, type Submit } from '../../protocol/topic-frames.ts'
import { deferred } from '../../support/deferred.ts'
import { Serial } from '../../support/serial.ts'
import type { Membership } from '../device/membership.ts'
import type { Outbox, OutboxEntry } from './outbox.ts'
import { WITHDRAWN } from './pending.ts'

/** A command on its way. Neither promise needs to be awaited. */
export interface Sent {
  readonly id: string
  /** Resolves when the relay has saved the command. */
  readonly accepted: Promise<void>
  /** Resolves with the runner's result; for a prompt, when its turn starts. */
  readonly settled: Promise<unknown>
}

interface Tracker {
  /** Kept to ask the relay for the outcome after another tab has removed the entry. */
  readonly entry: OutboxEntry
  accept(): void
  settle(value: unknown): void
  fail(problem: Problem): void
}

interface Route {
  isOnline(): boolean
  request(frame: FromViewer): Promise<unknown>
  /** Drops the socket. `resend` is called when the next one is online. */
  retryLater(problem: Problem): void
}

type Request = 'submit' | 'withdraw'

/** After this many failures to save a command, even a temporary one is shown to the user. */
const QUIET_TRIES = 3

const TOO_LATE = 'An earlier answer has already gone to the runner, and that one counts.'
const NOT_YET_WITHDRAWN =
  'The relay cannot be reached. This is taken back as soon as it can be, unless it starts first.'

/**
 * Sends one topic's outbox entries to the relay, in order, until each is settled. Every tab sends
 * all of them, so none depends on the tab that wrote it. The relay drops the repeats.
 */
export class CommandSender {
  readonly #topic: string
  readonly #membership: Membership
  readonly #outbox: Outbox
  readonly #route: Route
  readonly #order = new Serial()
  readonly #trackers = new Map<string, Tracker>()
  /** What the present socket has asked of the relay for each entry. */
  readonly #requested = new Map<string, Request>()
  readonly #failures = new Map<string, number>()
  readonly #dequeued = signal<readonly string[]>([])
  /** The ids that were in the relay's queue when this tab last heard of it. */
  #queued: readonly string[]
  /** Counts sockets. A send meant for an earlier one would overtake the entries before it. */
  #round = 0

  /** The ids of entries that have left the relay's queue, and whose outcome is yet to be read. */
  readonly dequeued: ReadonlySignal<readonly string[]> = this.#dequeued

  constructor(topic: string, membership: Membership, outbox: Outbox, route: Route) {
    this.#topic = topic
    this.#membership = membership
    this.#outbox = outbox
    this.#route = route
    this.#queued = this.#accepted().map(({ id }) => id)
  }

  post(entry: OutboxEntry): Sent {
    const sent = this.#track(entry)
    this.#outbox.add(this.#route.isOnline() ? entry : { ...entry, neverSent: true })
    return sent
  }

  /** Sends what the present socket has not sent yet. Call it whenever the outbox changes. */
  flush(): void {
    for (const id of this.#trackers.keys()) {
      const refusal = this.#outbox.find(id)?.refusal
      if (refusal) this.#untrack(id)?.fail(Problem.from(refusal))
    }
    void this.#order.run(async () => {
      if (this.#nextDue()) await this.#outbox.sync()
      for (let entry = this.#nextDue(); entry; entry = this.#nextDue()) await this.#send(entry)
    })
  }

  /** Sends every unsettled entry again. The relay reports those already settled. */
  resend(): void {
    this.#round++
    this.#requested.clear()
    this.flush()
  }

  /** Resubmits entries that have left the relay's queue, to learn whether they were withdrawn. */
  reconcile(queued: readonly string[]): void {
    const gone = this.#accepted().filter(({ id }) => !queued.includes(id))
    // On a slow socket, this order may be older than an entry that another tab has just delivered.
    const known = [...this.#queued, ...this.#dequeued.peek()]
    this.#dequeued.value = gone.map(({ id }) => id).filter((id) => known.includes(id))
    this.#queued = queued
    for (const { id, withdrawn } of gone) if (!withdrawn) this.#requested.delete(id)
    this.flush()
  }

  async settle({ id, outcome }: Settled): Promise<void> {
    if (!this.#outbox.find(id) && !this.#trackers.has(id)) return
    this.#dequeued.value = [...this.#dequeued.peek().filter((each) => this.#outbox.find(each)), id]
    const place = places.outcome(this.#topic, id)
    const opened: Outcome | undefined = outcome
      ? await this.#membership.keyring.tryOpen(place, outcome, Outcome)
      : { problem: WITHDRAWN }
    if (!opened) return
    const { problem, value } = opened
    const entry = this.#outbox.find(id)
    const tracker = this.#untrack(id)
    const keepsText = outcome && problem && entry?.command.action.type === 'prompt'
    if (keepsText && !entry.withdrawn) await this.#outbox.amend(id, () => ({ refusal: problem }))
    else await this.#outbox.remove(id)
    if (outcome) tracker?.accept()
    if (problem) tracker?.fail(Problem.from(problem))
    else tracker?.settle(value)
    this.#requested.delete(id)
    this.#failures.delete(id)
  }

  /** Takes a command back. One of this device's is never sent again, even if this rejects as offline. */
  async withdraw(id: string): Promise<void> {
    if (!this.#outbox.find(id)) return this.withdrawAtRelay(id)
    const entry = await this.#outbox.amend(id, () => ({ withdrawn: true }))
    if (entry?.neverSent || entry?.refusal) return this.#untrack(id)?.fail(Problem.from(WITHDRAWN))
    // An entry with no receipt may still have arrived, so only the relay can confirm this.
    await this.withdrawAtRelay(id).catch((error) => {
      throw isProblem(error, 'offline') ? new Problem('offline', NOT_YET_WITHDRAWN) : error
    })
  }

  /** Changes nothing unless the relay agrees. */
  async withdrawAtRelay(id: string): Promise<void> {
    await this.#route.request({ type: 'withdraw', id })
    await this.settle({ id })
  }

  /** The entries stay in the outbox, but nobody waits for them any longer. */
  abandon(problem: Problem): void {
    for (const id of this.#trackers.keys()) this.#untrack(id)?.fail(problem)
  }

  #entries(): OutboxEntry[] {
    return this.#outbox.entries.peek().filter(({ topic }) => topic === this.#topic)
  }

  #accepted(): OutboxEntry[] {
    return this.#entries().filter(({ acceptedEpoch }) => acceptedEpoch)
  }

  #nextDue(): OutboxEntry | undefined {
    if (!this.#route.isOnline()) return undefined
    const removed = [...this.#trackers.values()]
      .map(({ entry }) => entry)
      .filter(({ id }) => !this.#outbox.find(id))
    return [...removed, ...this.#entries()].find(({ id, withdrawn, refusal }) =>
      withdrawn
        ? this.#requested.get(id) !== 'withdraw'
        : !refusal && this.#requested.get(id) !== 'submit',
    )
  }

  async #send(entry: OutboxEntry): Promise<void> {
    const { id } = entry
    if (entry.withdrawn) {
      this.#requested.set(id, 'withdraw')
      this.withdrawAtRelay(id).catch((error) => this.#withdrawalFailed(id, error))
      return
    }
    if (entry.neverSent) {
      // Marked as sent before sending, atomically with the check that no tab has withdrawn it.
      await this.#outbox.amend(id, ({ withdrawn, neverSent }) => ({
        neverSent: withdrawn && neverSent,
      }))
      return
    }
    const round = this.#round
    const { epoch } = this.#membership.keyring
    // Only the outbox can seal a command again, so the relay must not have one that it might lose.
    const [frame] = await Promise.all([this.#seal(entry), this.#outbox.written(id)])
    if (round !== this.#round || this.#outbox.find(id)?.withdrawn) return
    this.#requested.set(id, 'submit')
    this.#submit(frame, epoch).catch((error) => this.#submitFailed(entry, error))
  }

  async #submit(frame: Submit, epoch: number): Promise<void> {
    const { id } = frame.command
    const { settled } = parseOrRefuse(Receipt, await this.#route.request(frame), 'a receipt')
    if (settled) return this.settle(settled)
    if (this.#outbox.find(id)?.acceptedEpoch !== epoch) {
      await this.#outbox.amend(id, () => ({ acceptedEpoch: epoch, failure: undefined }))
    }
    this.#trackers.get(id)?.accept()
  }

  async #submitFailed({ id, command: { action } }: OutboxEntry, error: unknown): Promise<void> {
    if (this.#retries(id, error)) return
    const isTooLate = action.type === 'answer' && isProblem(error, 'conflict')
    const refusal = isTooLate ? { code: 'conflict', message: TOO_LATE } : toProblemData(error)
    const tracker = this.#untrack(id)
    // Only a prompt has text to keep. Any other command is withdrawn, so that no other tab sends it.
    await this.#outbox.amend(id, () => ({
      refusal,
      ...(action.type !== 'prompt' && { withdrawn: true }),
    }))
    tracker?.fail(Problem.from(refusal))
  }

  async #withdrawalFailed(id: string, error: unknown): Promise<void> {
    if (this.#retries(id, error)) return
    // The runner already has the command, so it is tracked to its end like any other.
    if (isProblem(error, 'conflict') && !this.#outbox.find(id)?.refusal) {
      // The user may take it back once more before it is resubmitted, and that needs its own answer.
      this.#requested.delete(id)
      await this.#outbox.amend(id, () => ({ withdrawn: false }))
    } else await this.settle({ id })
  }

  /** Whether a failure leaves the command's fate open. The next socket, if any, tries again. */
  #retries(id: string, error: unknown): boolean {
    // Whatever closed the socket, the relay may have had the request first.
    if (!this.#route.isOnline()) return true
    if (isProblem(error, 'storage')) {
      const failures = (this.#failures.get(id) ?? 0) + 1
      this.#failures.set(id, failures)
      if (error.unexpected || failures >= QUIET_TRIES)
        void this.#outbox.amend(id, () => ({ failure: toProblemData(error) }))
    }
    const mayPass = (['storage', 'quota', 'staleEpoch'] as const).some((code) =>
      isProblem(error, code),
    )
    if (mayPass) this.#route.retryLater(Problem.from(toProblemData(error)))
    return mayPass
  }

  async #seal({ id, command, first, replaces, sentAt }: OutboxEntry): Promise<Submit> {
    const { keyring } = this.#membership
    const { action, runner } = command
    const body = await keyring.seal(places.command(this.#topic, id), command)
    const frame: Submit = {
      type: 'submit',
      command: { id, lane: laneOf(action), body },
      first,
      replaces,
    }
    if (action.type !== 'create') return frame
    const card = await keyring.seal(
      places.head(this.#topic, 'card', 0),
      firstCard(action.draft, sentAt),
    )
    return { ...frame, found: { runner, card } }
  }

  #track(entry: OutboxEntry): Sent {
    const { id } = entry
    const accepted = deferred<void>()
    const settled = deferred<unknown>()
    this.#trackers.set(id, {
      entry,
      accept: () => accepted.resolve(),
      settle(value) {
        accepted.resolve()
        settled.resolve(value)
      },
      fail(problem) {
        accepted.reject(problem)
        settled.reject(problem)
      },
    })
    return { id, accepted: accepted.promise, settled: settled.promise }
  }

  #untrack(id: string): Tracker | undefined {
    const tracker = this.#trackers.get(id)
    this.#trackers.delete(id)
    return tracker
  }
}

/** Lets every device list the topic before its runner has seen it. */
function firstCard({ kind, title, agent, packages }: TopicDraft, createdAt: number): TopicCard {
  return { kind, title, agent, packages, createdAt, status: 'initial', approvals: [] }
}
