import type { Grant, InviteRequest, Newcomer, Rotation } from '../../shared/protocol/http.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { epochOf } from '../../shared/protocol/primitives.ts'
import { Problem, revokedDevice } from '../../shared/protocol/problem.ts'

export const REGISTRY_VERSION = 1

const MAX_DEVICES = 100
const MAX_INVITATIONS = 50
/** The precision of "last seen". Each change is a write, and the free plan limits those. */
const SEEN_STEP_MS = 5 * 60_000

export interface Member extends Newcomer {
  readonly joinedAt: number
  readonly lastSeenAt?: number
  readonly card?: string
  readonly grant?: Grant
}

interface Invitation extends InviteRequest {
  readonly expiresAt: number
  /** The device that redeemed it, which alone may do so again. */
  readonly usedBy?: string
}

/** The devices and invitations. The functions below return a new registry, or throw. */
export interface Registry {
  readonly version: number
  readonly epoch: number
  /** The keys before this epoch's, sealed under it. */
  readonly history?: string
  readonly members: readonly Member[]
  /** The latest to have been revoked, so that they can be told why they are refused. */
  readonly revoked: readonly Newcomer[]
  readonly invitations: readonly Invitation[]
}

export const EMPTY_REGISTRY: Registry = {
  version: REGISTRY_VERSION,
  epoch: 1,
  members: [],
  revoked: [],
  invitations: [],
}

/** A device that moves here from another relay brings its `epoch`. */
export function admitFirst(registry: Registry, device: Newcomer, now: number, epoch = 1): Registry {
  if (isMember(registry, device)) {
    // A move to this relay may be resumed after a rotation at the old one.
    return epoch > registry.epoch && registry.members.length === 1
      ? { ...registry, epoch }
      : registry
  }
  if (registry.members.length > 0) {
    const remedy = 'Run `pharo-relay pair` on one of its devices, and join with that link.'
    throw new Problem('conflict', `This relay has already been claimed. ${remedy}`)
  }
  return admit({ ...registry, epoch }, device, now)
}

export function addInvitation(registry: Registry, request: InviteRequest, now: number): Registry {
  if (request.epoch !== registry.epoch) throw overtaken()
  const invitation = { ...request, expiresAt: now + LIMITS.invitationMs }
  const open = registry.invitations.filter(({ expiresAt }) => expiresAt > now)
  return { ...registry, invitations: [...open, invitation].slice(-MAX_INVITATIONS) }
}

export function redeemInvitation(
  registry: Registry,
  redeemHash: string,
  device: Newcomer,
  now: number,
): { registry: Registry; wrappedKey: string } {
  const remedy = 'Make a new one with `pharo-relay pair`.'
  const invitation = registry.invitations.find((each) => each.redeemHash === redeemHash)
  if (!invitation || invitation.expiresAt <= now) {
    throw new Problem(
      'expired',
      `This pairing link has expired, was cancelled, or is not valid here. ${remedy}`,
    )
  }
  if (invitation.usedBy && !(invitation.usedBy === device.id && isMember(registry, device))) {
    throw new Problem('expired', `This pairing link has already been used. ${remedy}`)
  }
  const invitations = registry.invitations.map((each) =>
    each === invitation ? { ...each, usedBy: device.id } : each,
  )
  const joined = isMember(registry, device) ? registry : admit(registry, device, now)
  return { registry: { ...joined, invitations }, wrappedKey: invitation.wrappedKey }
}

export function setCard(registry: Registry, id: string, card: string): Registry {
  if (!registry.members.some((member) => member.id === id)) {
    throw new Problem('notFound', 'There is no such device. See `pharo-relay devices`.')
  }
  if (epochOf(card) !== registry.epoch) throw overtaken()
  return amend(registry, id, { card })
}

export function holderOf({ members, revoked }: Registry, tokenHash: string): Member | undefined {
  if (revoked.some((device) => device.tokenHash === tokenHash)) throw revokedDevice()
  return members.find((member) => member.tokenHash === tokenHash)
}

export function see(registry: Registry, id: string, now: number): Registry {
  const member = registry.members.find((each) => each.id === id)
  if (!member || now - (member.lastSeenAt ?? member.joinedAt) < SEEN_STEP_MS) return registry
  return amend(registry, id, { lastSeenAt: now })
}

/** A compare-and-set on the epoch and on the list of devices. It voids every invitation. */
export function applyRotation(registry: Registry, by: string, rotation: Rotation): Registry {
  const { epoch, history, remaining } = rotation
  const leaving = registry.members.filter(({ id }) => rotation.revoked.includes(id))
  const staying = registry.members.filter((member) => !leaving.includes(member))
  if (epoch !== registry.epoch + 1) throw overtaken()
  if (!staying.some(({ id }) => id === by)) {
    const cause = 'A device cannot revoke itself, since it would know the new key.'
    throw new Problem('forbidden', `${cause} Revoke it from another device.`)
  }
  const members = staying.map((member) => {
    const renewed = remaining.find(({ id }) => id === member.id)
    if (!renewed) throw overtaken()
    return { ...member, ...renewed }
  })
  const revoked = [...registry.revoked, ...leaving.map(({ id, tokenHash }) => ({ id, tokenHash }))]
  return {
    ...registry,
    epoch,
    history,
    members,
    revoked: revoked.slice(-MAX_DEVICES),
    invitations: [],
  }
}

function overtaken(): Problem {
  return new Problem('staleEpoch', "The workspace's devices or keys have just changed. Try again.")
}

function amend(registry: Registry, id: string, changes: Partial<Member>): Registry {
  const members = registry.members.map((each) => (each.id === id ? { ...each, ...changes } : each))
  return { ...registry, members }
}

function isMember({ members }: Registry, { id, tokenHash }: Newcomer): boolean {
  return members.some((member) => member.id === id && member.tokenHash === tokenHash)
}

function admit(registry: Registry, device: Newcomer, now: number): Registry {
  if (registry.members.some(({ id }) => id === device.id)) {
    throw new Problem('conflict', 'Another device has that id.')
  }
  if (registry.members.length >= MAX_DEVICES) {
    throw new Problem('tooLarge', `A workspace has at most ${MAX_DEVICES} devices. Revoke one.`)
  }
  // One that was removed halfway through pairing comes back with the same credentials.
  const revoked = registry.revoked.filter(({ id }) => id !== device.id)
  return { ...registry, revoked, members: [...registry.members, { ...device, joinedAt: now }] }
}
