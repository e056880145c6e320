import { createDurable } from 'itty-durable'
import type { DeviceList, InviteRequest, Newcomer } from '../../shared/protocol/http.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { type ProblemData, toProblemData } from '../../shared/protocol/problem.ts'
import type { Env } from '../env.ts'
import { newerData } from '../storage/migrate.ts'
import * as rules from './roster.ts'

/** itty-durable would flatten a thrown Problem to its message, so failures travel as values. */
export type Answer<T> = { value: T } | { problem: ProblemData }

/**
 * The registry of devices. Its own fields are what itty-durable stores, and its methods run on a
 * proxy, which rules out `#private`. Reach it only through `registry`.
 */
export class Devices extends createDurable({ autoPersist: false }) {
  roster = rules.EMPTY_ROSTER

  constructor(state: DurableObjectState, env: Env) {
    super(state, env)
    // Left to itself, the library loads only in `fetch`, and any other event would see no data.
    void state.blockConcurrencyWhile(() => this.loadFromStorage())
  }

  authenticate(tokenHash: string): Promise<Answer<string | null>> {
    return this.transact((roster) => ({
      value: roster.members.find((member) => member.tokenHash === tokenHash)?.id ?? null,
    }))
  }

  list(): Promise<Answer<DeviceList>> {
    return this.transact(({ members }) => ({
      value: members.map(({ id, joinedAt, card }) => ({ id, joinedAt, card })),
    }))
  }

  claim(device: Newcomer): Promise<Answer<null>> {
    return this.transact((roster) => ({
      next: rules.claim(roster, device, Date.now()),
      value: null,
    }))
  }

  invite(request: InviteRequest): Promise<Answer<number>> {
    const now = Date.now()
    const value = now + LIMITS.invitationMs
    return this.transact((roster) => ({ next: rules.invite(roster, request, now), value }))
  }

  join(redeemHash: string, device: Newcomer): Promise<Answer<string>> {
    return this.transact((roster) => {
      const joined = rules.join(roster, redeemHash, device, Date.now())
      return { next: joined.roster, value: joined.wrappedKey }
    })
  }

  setCard(id: string, card: string): Promise<Answer<null>> {
    return this.transact((roster) => ({ next: rules.setCard(roster, id, card), value: null }))
  }

  private async transact<T>(
    step: (roster: rules.Roster) => { next?: rules.Roster; value: T },
  ): Promise<Answer<T>> {
    const before = this.roster
    try {
      if (before.version > rules.ROSTER_VERSION) throw newerData()
      const { next = before, value } = step(before)
      this.roster = next
      if (next !== before) await this.persist()
      return { value }
    } catch (error) {
      this.roster = before
      return { problem: toProblemData(error) }
    }
  }
}
