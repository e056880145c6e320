import { createDurable } from 'itty-durable'
import type {
  DeviceList,
  InviteRequest,
  KeysReply,
  Newcomer,
  Rotation,
} from '../../shared/protocol/http.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { type ProblemData, toProblemData } from '../../shared/protocol/problem.ts'
import type { Env, Eviction } from '../support/env.ts'
import { asProblem, catchFailures } from '../support/failures.ts'
import { newerData } from '../support/migrate.ts'
import { evictEverywhere } from './eviction.ts'
import * as rules from './rules.ts'

/** itty-durable would flatten a thrown Problem to its message, so failures travel as values. */
export type RegistryReply<T> = { value: T } | { problem: ProblemData }

type Bearer = { id: string; epoch: number; card?: string }

/** By then a socket that was being opened during the rotation has reached its object. */
const EVICT_AGAIN_MS = 3_000

/**
 * The registry of devices. Its own fields are what itty-durable stores, and its methods run on a
 * proxy, which rules out `#private`. Reach it only through `registry`.
 */
export class Devices extends createDurable({ autoPersist: false }) {
  static {
    catchFailures(Devices)
  }

  /** The field keeps the name under which it is stored. */
  roster = rules.EMPTY_REGISTRY

  constructor(state: DurableObjectState, env: Env) {
    super(state, env)
    // Left to itself, the library loads only in `fetch`, and any other event would see no data.
    void state.blockConcurrencyWhile(() => this.loadFromStorage())
  }

  async authenticate(tokenHash: string): Promise<RegistryReply<Bearer | null>> {
    const answer = await this.transact((registry) => {
      const member = rules.holderOf(registry, tokenHash)
      return { value: member ? { id: member.id, epoch: registry.epoch, card: member.card } : null }
    })
    // The result is ignored: a relay that cannot write must still let its devices in.
    if ('value' in answer && answer.value) await this.see(answer.value.id)
    return answer
  }

  see(id: string): Promise<RegistryReply<null>> {
    return this.transact((registry) => ({ next: rules.see(registry, id, Date.now()), value: null }))
  }

  keys(id: string): Promise<RegistryReply<KeysReply>> {
    return this.transact(({ members, history }) => {
      const grant = members.find((member) => member.id === id)?.grant
      return { value: grant ? { grant, history } : {} }
    })
  }

  async rotate(by: string, rotation: Rotation): Promise<RegistryReply<Eviction>> {
    await this.setAlarm(Date.now() + EVICT_AGAIN_MS)
    return this.transact((registry) => {
      const next = rules.applyRotation(registry, by, rotation)
      return { next, value: evictionOf(next) }
    })
  }

  /** The platform retries an alarm that throws, so an unreachable object is told later. */
  alarm(): Promise<void> {
    // The library keeps the bindings here, and its types do not say so.
    const { env } = this.state as { env: Env }
    return evictEverywhere(env, evictionOf(this.roster))
  }

  list(): Promise<RegistryReply<Omit<DeviceList[number], 'online'>[]>> {
    return this.transact(({ members }) => ({
      value: members.map(({ id, joinedAt, lastSeenAt = joinedAt, card }) => ({
        id,
        joinedAt,
        lastSeenAt,
        card,
      })),
    }))
  }

  claim(device: Newcomer, epoch: number): Promise<RegistryReply<null>> {
    return this.transact((registry) => ({
      next: rules.admitFirst(registry, device, Date.now(), epoch),
      value: null,
    }))
  }

  invite(request: InviteRequest): Promise<RegistryReply<number>> {
    const now = Date.now()
    const value = now + LIMITS.invitationMs
    return this.transact((registry) => ({
      next: rules.addInvitation(registry, request, now),
      value,
    }))
  }

  join(redeemHash: string, device: Newcomer): Promise<RegistryReply<string>> {
    return this.transact((registry) => {
      const joined = rules.redeemInvitation(registry, redeemHash, device, Date.now())
      return { next: joined.registry, value: joined.wrappedKey }
    })
  }

  setCard(id: string, card: string): Promise<RegistryReply<null>> {
    return this.transact((registry) => ({ next: rules.setCard(registry, id, card), value: null }))
  }

  private async transact<T>(
    step: (registry: rules.Registry) => { next?: rules.Registry; value: T },
  ): Promise<RegistryReply<T>> {
    const before = this.roster
    try {
      if (before.version > rules.REGISTRY_VERSION) throw newerData()
      const { next = before, value } = step(before)
      this.roster = next
      if (next !== before) await this.persist()
      return { value }
    } catch (error) {
      this.roster = before
      return { problem: toProblemData(asProblem(error)) }
    }
  }
}

function evictionOf({ epoch, revoked }: rules.Registry): Eviction {
  return { epoch, revoked: revoked.map(({ id }) => id) }
}
