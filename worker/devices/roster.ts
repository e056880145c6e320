import type { Grant, InviteRequest, Newcomer, Rotation } from '../../shared/protocol/http.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { epochOf } from '../../shared/protocol/primitives.ts'
import { Problem, revokedDevice } from '../../shared/protocol/problem.ts'

export const ROSTER_VERSION = 1

const MAX_DEVICES = 100
const MAX_INVITATIONS = 50
/** How exact "last seen" is. Each change is a write, and those are rationed. */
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

/** Who may join and who has. These functions return a new roster, or throw and change nothing. */
export interface Roster {
  readonly version: number
  readonly epoch: number
  /** The keys before this epoch's, sealed under it. */
  readonly history?: string
  readonly members: readonly Member[]
  /** The latest to have been revoked, so that they can be told why they are refused. */
  readonly revoked: readonly Newcomer[]
  readonly invitations: readonly Invitation[]
}

export const EMPTY_ROSTER: Roster = {
  version: ROSTER_VERSION,
  epoch: 1,
  members: [],
  revoked: [],
  invitations: [],
}

/** A device that moves here from another relay brings its `epoch`. */
export function claim(roster: Roster, device: Newcomer, now: number, epoch = 1): Roster {
  if (isMember(roster, device)) {
    // A move to this relay may be resumed after a rotation at the old one.
    return epoch > roster.epoch && roster.members.length === 1 ? { ...roster, epoch } : roster
  }
  if (roster.members.length > 0) {
    const remedy = 'Run `pharo-relay pair` on one of its devices, and join with that link.'
    throw new Problem('conflict', `This relay has already been claimed. ${remedy}`)
  }
  return admit({ ...roster, epoch }, device, now)
}

export function invite(roster: Roster, request: InviteRequest, now: number): Roster {
  if (request.epoch !== roster.epoch) throw overtaken()
  const invitation = { ...request, expiresAt: now + LIMITS.invitationMs }
  const open = roster.invitations.filter(({ expiresAt }) => expiresAt > now)
  return { ...roster, invitations: [...open, invitation].slice(-MAX_INVITATIONS) }
}

export function join(
  roster: Roster,
  redeemHash: string,
  device: Newcomer,
  now: number,
): { roster: Roster; wrappedKey: string } {
  const remedy = 'Make a new one with `pharo-relay pair`.'
  const invitation = roster.invitations.find((each) => each.redeemHash === redeemHash)
  if (!invitation || invitation.expiresAt <= now) {
    throw new Problem(
      'expired',
      `This pairing link has expired, was cancelled, or is not valid here. ${remedy}`,
    )
  }
  if (invitation.usedBy && !(invitation.usedBy === device.id && isMember(roster, device))) {
    throw new Problem('expired', `This pairing link has already been used. ${remedy}`)
  }
  const invitations = roster.invitations.map((each) =>
    each === invitation ? { ...each, usedBy: device.id } : each,
  )
  const joined = isMember(roster, device) ? roster : admit(roster, device, now)
  return { roster: { ...joined, invitations }, wrappedKey: invitation.wrappedKey }
}

export function setCard(roster: Roster, id: string, card: string): Roster {
  if (!roster.members.some((member) => member.id === id)) {
    throw new Problem('notFound', 'There is no such device. See `pharo-relay devices`.')
  }
  if (epochOf(card) !== roster.epoch) throw overtaken()
  return amend(roster, id, { card })
}

export function holderOf({ members, revoked }: Roster, tokenHash: string): Member | undefined {
  if (revoked.some((device) => device.tokenHash === tokenHash)) throw revokedDevice()
  return members.find((member) => member.tokenHash === tokenHash)
}

export function see(roster: Roster, id: string, now: number): Roster {
  const member = roster.members.find((each) => each.id === id)
  if (!member || now - (member.lastSeenAt ?? member.joinedAt) < SEEN_STEP_MS) return roster
  return amend(roster, id, { lastSeenAt: now })
}

/** A compare-and-set on the epoch and on the list of devices. It voids every invitation. */
export function rotate(roster: Roster, by: string, rotation: Rotation): Roster {
  const { epoch, history, remaining } = rotation
  const leaving = roster.members.filter(({ id }) => rotation.revoked.includes(id))
  const staying = roster.members.filter((member) => !leaving.includes(member))
  if (epoch !== roster.epoch + 1) throw overtaken()
  if (!staying.some(({ id }) => id === by)) {
    const cause = 'A device cannot revoke itself, since it would know the new key.'
    throw new Problem('forbidden', `${cause} Revoke it from another device.`)
  }
  const members = staying.map((member) => {
    const renewed = remaining.find(({ id }) => id === member.id)
    if (!renewed) throw overtaken()
    return { ...member, ...renewed }
  })
  const revoked = [...roster.revoked, ...leaving.map(({ id, tokenHash }) => ({ id, tokenHash }))]
  return {
    ...roster,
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

function amend(roster: Roster, id: string, changes: Partial<Member>): Roster {
  const members = roster.members.map((each) => (each.id === id ? { ...each, ...changes } : each))
  return { ...roster, members }
}

function isMember({ members }: Roster, { id, tokenHash }: Newcomer): boolean {
  return members.some((member) => member.id === id && member.tokenHash === tokenHash)
}

function admit(roster: Roster, device: Newcomer, now: number): Roster {
  if (roster.members.some(({ id }) => id === device.id)) {
    throw new Problem('conflict', 'Another device has that id.')
  }
  if (roster.members.length >= MAX_DEVICES) {
    throw new Problem('tooLarge', `A workspace has at most ${MAX_DEVICES} devices. Revoke one.`)
  }
  // One that was removed halfway through pairing comes back with the same credentials.
  const revoked = roster.revoked.filter(({ id }) => id !== device.id)
  return { ...roster, revoked, members: [...roster.members, { ...device, joinedAt: now }] }
}
