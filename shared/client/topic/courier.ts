import { places } from '../../crypto/places.ts'
import { laneOf, Outcome, type TopicDraft } from '../../protocol/commands.ts'
import type { TopicCard } from '../../protocol/head.ts'
import { isProblem, Problem, parseOrRefuse, toProblemData } from '../../protocol/problem.ts'
import { Receipt, type Settled, type Submit } from '../../protocol/topic-frames.ts'
import { deferred } from '../../support/deferred.ts'
import { Serial } from '../../support/serial.ts'
import type { Membership } from '../device/membership.ts'
import type { Letter, Outbox } from './outbox.ts'

/** A command on its way. Neither promise needs to be awaited. */
export interface Sent {
  readonly id: string
  /** Resolves when the relay has saved the command. */
  readonly accepted: Promise<void>
  /** Resolves with the runner's result; for a prompt, when its turn starts. */
  readonly settled: Promise<unknown>
}

interface Tracker {
  accept(): void
  settle(value: unknown): void
  fail(problem: Problem): void
}

interface Route {
  request(frame: Submit): Promise<unknown>
  /** Gives up the socket; its successor calls `resend`. */
  retryLater(problem: Problem): void
}

const WITHDRAWN: Outcome = { problem: { code: 'conflict', message: 'The prompt was withdrawn.' } }

/** Carries one topic's letters from the outbox to the relay, in order, until each is settled. */
export class Courier {
  readonly #topic: string
  readonly #membership: Membership
  readonly #outbox: Outbox
  readonly #route: Route
  readonly #order = new Serial()
  readonly #trackers = new Map<string, Tracker>()
  /** Counts sockets. A send meant for an earlier one would overtake the letters before it. */
  #round = 0

  constructor(topic: string, membership: Membership, outbox: Outbox, route: Route) {
    this.#topic = topic
    this.#membership = membership
    this.#outbox = outbox
    this.#route = route
  }

  post(letter: Letter): Sent {
    const sent = this.#track(letter.id)
    const stored = this.#outbox.add(letter)
    this.#enqueue(letter.id, stored)
    return sent
  }

  /** Sends every unsettled letter. The relay drops repeats, and reports those already settled. */
  resend(): void {
    this.#round++
    for (const { id, topic } of this.#outbox.letters.peek()) {
      if (topic === this.#topic) this.#enqueue(id)
    }
  }

  /** Asks after letters that have left the relay's queue, to learn that they were withdrawn. */
  reconcile(queued: readonly string[]): void {
    for (const { id, topic, acceptedEpoch } of this.#outbox.letters.peek()) {
      if (topic === this.#topic && acceptedEpoch && !queued.includes(id)) this.#enqueue(id)
    }
  }

  async settle({ id, outcome }: Settled): Promise<void> {
    if (!this.#outbox.find(id)) return
    const place = places.outcome(this.#topic, id)
    const opened = outcome
      ? await this.#membership.keyring.tryOpen(place, outcome, Outcome)
      : WITHDRAWN
    if (!opened) return
    if (opened.problem && opened !== WITHDRAWN) {
      this.#trackers.get(id)?.accept()
      return this.#refuse(id, Problem.from(opened.problem))
    }
    await this.#outbox.remove(id)
    if (opened.problem) this.#untrack(id)?.fail(Problem.from(opened.problem))
    else this.#untrack(id)?.settle(opened.value)
  }

  /** The letters stay in the outbox, but nobody waits for them any longer. */
  abandon(problem: Problem): void {
    for (const id of this.#trackers.keys()) this.#untrack(id)?.fail(problem)
  }

  #enqueue(id: string, stored?: Promise<void>): void {
    const round = this.#round
    void this.#order.run(async () => {
      await stored
      const letter = this.#outbox.find(id)
      if (!letter || letter.refusal) return
      const { epoch } = this.#membership.keyring
      const frame = await this.#seal(letter)
      if (round === this.#round) void this.#submit(frame, epoch)
    })
  }

  async #submit(frame: Submit, epoch: number): Promise<void> {
    const { id } = frame.command
    try {
      const { settled } = parseOrRefuse(Receipt, await this.#route.request(frame), 'a receipt')
      if (settled) return await this.settle(settled)
      if (this.#outbox.find(id)?.acceptedEpoch !== epoch) {
        await this.#outbox.amend(id, { acceptedEpoch: epoch })
      }
      this.#trackers.get(id)?.accept()
    } catch (error) {
      if (isProblem(error, 'offline')) return
      if (
        isProblem(error, 'storage') ||
        isProblem(error, 'quota') ||
        isProblem(error, 'staleEpoch')
      )
        this.#route.retryLater(error)
      else await this.#refuse(id, Problem.from(toProblemData(error)))
    }
  }

  async #refuse(id: string, problem: Problem): Promise<void> {
    const isPrompt = this.#outbox.find(id)?.command.action.type === 'prompt'
    if (isPrompt) await this.#outbox.amend(id, { refusal: toProblemData(problem) })
    else await this.#outbox.remove(id)
    this.#untrack(id)?.fail(problem)
  }

  async #seal({ id, command, first, replaces, sentAt }: Letter): Promise<Submit> {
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

  #track(id: string): Sent {
    const accepted = deferred<void>()
    const settled = deferred<unknown>()
    this.#trackers.set(id, {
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
