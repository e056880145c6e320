import * as z from 'zod/mini'
import type { ForkReach } from '../../../shared/features/fork/schema.ts'
import { type Offer, PickerName } from '../../../shared/protocol/session.ts'
import type { SessionRequest } from '../../agents/types.ts'
import type { Recorder } from '../channel/recorder.ts'
import { fitOffer } from './offers.ts'

export const SESSION_KEY = 'session'

const Stored = z.object({
  agent: z.string(),
  dir: z.string(),
  /** The agent's id for the session. Most agents cannot restore one that had no prompt. */
  resume: z.optional(z.string()),
  picks: z.partialRecord(PickerName, z.string()),
})
type Stored = z.infer<typeof Stored>

const HISTORY_KEY = 'session.history'

/** The topic's session from each item on. After a reset there is none until the next prompt. */
const History = z.array(z.object({ since: z.number(), session: z.optional(z.string()) }))
type History = z.infer<typeof History>

type SessionOwner = Pick<SessionRequest, 'agent' | 'dir'>

/** The session id and the picks, kept between runs of an agent. */
export class SessionMemory {
  readonly #recorder: Recorder

  constructor(recorder: Recorder) {
    this.#recorder = recorder
  }

  get stored(): Stored | undefined {
    return this.#recorder.local(SESSION_KEY, Stored)
  }

  /** A session means nothing to another agent, or in another directory. */
  belongsElsewhere({ agent, dir }: SessionOwner): boolean {
    const { stored } = this
    return stored !== undefined && (stored.agent !== agent || stored.dir !== dir)
  }

  loadOrCreate({ agent, dir }: SessionOwner): Stored {
    const stored = this.stored ?? { agent, dir, picks: {} }
    if (!this.stored) this.#recorder.setLocal(SESSION_KEY, stored)
    return stored
  }

  resumeFrom(resume: string | undefined): void {
    this.#amend({ resume })
    this.#noteSession(resume)
    this.#recorder.flush()
  }

  picked(picker: PickerName, id: string): void {
    this.#amend({ picks: { ...this.stored?.picks, [picker]: id } })
  }

  offered(offer: Offer): void {
    const known = this.#recorder.head.offer
    const fitted = fitOffer({ ...offer, commands: offer.commands ?? known?.commands })
    if (JSON.stringify(fitted) !== JSON.stringify(known)) this.#recorder.setHead({ offer: fitted })
    // An agent that has left plan mode by itself must not be put back in it at its next start.
    const picks = Object.entries(this.stored?.picks ?? {})
    const holding = picks.filter(([picker, id]) => offer[picker as PickerName]?.current === id)
    if (holding.length < picks.length) this.#amend({ picks: Object.fromEntries(holding) })
  }

  forks(reach: ForkReach | undefined): void {
    const { card, forking: known } = this.#recorder.head
    const isSame = known?.agent === card?.agent
    if (!card || (isSame ? known?.reach === reach : !known && !reach)) return
    const since = known && isSame ? known.since : this.#recorder.position().item
    this.#recorder.setHead({ forking: { agent: card.agent, reach, since } })
  }

  /** The session that held the conversation when `item` was written. */
  sessionAt(item: number): string | undefined {
    return this.#historyUntil(item).at(-1)?.session
  }

  /** Gives a fork the picks and the session history up to `item`. It will resume `session`. */
  copyToFork(fork: Recorder, owner: SessionOwner, item: number, session: string | undefined): void {
    const history = this.#historyUntil(item)
    const since = history.pop()?.since ?? 0
    fork.setLocal(HISTORY_KEY, [...history, { since, session }] satisfies History)
    fork.setLocal(SESSION_KEY, {
      ...owner,
      resume: session,
      picks: this.#choicesInForce(),
    } satisfies Stored)
  }

  forget(): void {
    this.#noteSession(undefined)
    this.#recorder.setLocal(SESSION_KEY, undefined)
    if (this.#recorder.head.offer) this.#recorder.setHead({ offer: {} })
  }

  /** The user's picks and the agent's own, such as a mode that an approval changed. */
  #choicesInForce(): Stored['picks'] {
    const picks = { ...this.stored?.picks }
    for (const name of PickerName.options) {
      const { current, choices = [] } = this.#recorder.head.offer?.[name] ?? {}
      if (choices.some(({ id }) => id === current)) picks[name] = current
    }
    return picks
  }

  #historyUntil(item: number): History {
    return (this.#recorder.local(HISTORY_KEY, History) ?? []).filter(({ since }) => since <= item)
  }

  #noteSession(session: string | undefined): void {
    const history = this.#historyUntil(Number.POSITIVE_INFINITY)
    if (history.at(-1)?.session === session) return
    const since = this.#recorder.position().item
    this.#recorder.setLocal(HISTORY_KEY, [...history, { since, session }] satisfies History)
  }

  #amend(changes: Partial<Stored>): void {
    const { stored } = this
    if (stored) this.#recorder.setLocal(SESSION_KEY, { ...stored, ...changes })
  }
}
