import type { InviteRequest, Newcomer } from '../../shared/protocol/http.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { Problem } from '../../shared/protocol/problem.ts'

export const ROSTER_VERSION = 1

const MAX_DEVICES = 100
const MAX_INVITATIONS = 50

export interface Member extends Newcomer {
  readonly joinedAt: number
  readonly card?: string
}

interface Invitation extends InviteRequest {
  readonly expiresAt: number
  /** The device that redeemed it, which alone may do so again. */
  readonly usedBy?: string
}

/** Who may join and who has. These functions return a new roster, or throw and change nothing. */
export interface Roster {
  readonly version: number
  readonly members: readonly Member[]
  readonly invitations: readonly Invitation[]
}

export const EMPTY_ROSTER: Roster = { version: ROSTER_VERSION, members: [], invitations: [] }

export function claim(roster: Roster, device: Newcomer, now: number): Roster {
  if (isMember(roster, device)) return roster
  if (roster.members.length > 0) {
    const remedy = 'Run `pharo-relay pair` on one of its devices, and join with that link.'
    throw new Problem('conflict', `This relay has already been claimed. ${remedy}`)
  }
  return admit(roster, device, now)
}

export function invite(roster: Roster, request: InviteRequest, now: number): Roster {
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
    throw new Problem('expired', `This pairing link has expired or is not valid here. ${remedy}`)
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
  const members = roster.members.map((member) => (member.id === id ? { ...member, card } : member))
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
  return { ...roster, members: [...roster.members, { ...device, joinedAt: now }] }
}
