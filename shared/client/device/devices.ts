import * as z from 'zod/mini'
import { formatPairingLink, pairingSecrets } from '../../crypto/pairing.ts'
import { places } from '../../crypto/places.ts'
import { rotate } from '../../crypto/rotation.ts'
import { hashSecret, randomSecret } from '../../crypto/secrets.ts'
import {
  DeviceCard,
  DeviceList,
  InviteReply,
  type InviteRequest,
  type Rotation,
} from '../../protocol/http.ts'
import { epochOf } from '../../protocol/primitives.ts'
import { isProblem, Problem } from '../../protocol/problem.ts'
import type { Membership } from './membership.ts'

export interface Device {
  readonly id: string
  readonly name: string
  readonly joinedAt: number
  readonly lastSeenAt: number
  readonly online: boolean
  /** Whether it is the device that asks. */
  readonly current: boolean
}

export interface Invitation {
  readonly link: string
  readonly expiresAt: number
}

type Member = Omit<DeviceList[number], 'card'> & { readonly card?: DeviceCard }

export const DEVICE_NAME_CHARS = 60
const ATTEMPTS = 4

export async function listDevices(membership: Membership): Promise<Device[]> {
  return (await members(membership)).map(({ card, ...member }) => {
    const current = member.id === membership.device.id
    const name = card?.name ?? 'Unfinished pairing'
    return { ...member, name, current, online: member.online || current }
  })
}

export function invite(membership: Membership): Promise<Invitation> {
  const { api, keyring, url } = membership
  return underNewestKey(membership, async () => {
    const secret = randomSecret()
    const { redeem, wrapper } = await pairingSecrets(secret)
    const { keys } = keyring
    const request: InviteRequest = {
      epoch: keys.length,
      redeemHash: await hashSecret(redeem),
      wrappedKey: await wrapper.seal(places.invitation(), keys),
    }
    const { expiresAt, publicUrl } = await api.call('POST', '/invitations', InviteReply, request)
    return { link: formatPairingLink({ url: publicUrl ?? url, secret }), expiresAt }
  })
}

export async function renameDevice(
  membership: Membership,
  id: string,
  wanted: string,
): Promise<void> {
  const name = wanted.trim()
  if (name === '' || name.length > DEVICE_NAME_CHARS) {
    throw new Problem('invalid', `A device's name takes 1 to ${DEVICE_NAME_CHARS} characters.`)
  }
  await underNewestKey(membership, async () => {
    const { card } = memberOf(await members(membership), id)
    if (!card) throw new Problem('conflict', 'That device has not finished pairing. Revoke it.')
    const sealed = await membership.keyring.seal(places.device(id), { ...card, name })
    await membership.api.call('PUT', `/devices/${id}`, z.unknown(), { card: sealed })
  })
}

/** Removes a device and starts a new key epoch. Unfinished pairings go with it. */
export async function revokeDevice(membership: Membership, id: string): Promise<void> {
  await underNewestKey(membership, async () => {
    const { keys } = membership.keyring
    const all = await members(membership)
    memberOf(all, id)
    const remaining = all.flatMap(({ id: each, card }) =>
      card && each !== id ? [{ id: each, card }] : [],
    )
    const revoked = all.filter((each) => !each.card || each.id === id).map((each) => each.id)
    const rotation: Rotation = { ...(await rotate(keys, remaining)), revoked }
    await membership.api.call('POST', '/rotations', z.unknown(), rotation)
  })
  await membership.refreshKeys()
}

/** Only cards sealed under the newest key are trusted, so a revoked device's cannot be replayed. */
async function members({ api, keyring }: Membership): Promise<Member[]> {
  const { epoch } = keyring
  const listed = await api.call('GET', '/devices', DeviceList)
  return Promise.all(
    listed.map(async ({ card, ...member }) => {
      if (!card || epochOf(card) < epoch) return member
      return { ...member, card: await keyring.tryOpen(places.device(member.id), card, DeviceCard) }
    }),
  )
}

function memberOf(all: readonly Member[], id: string): Member {
  const member = all.find((each) => each.id === id)
  if (member) return member
  throw new Problem('notFound', 'There is no such device. See `pharo-relay devices`.')
}

/** Retries a write that the relay refused because another device changed the keys first. */
async function underNewestKey<T>(membership: Membership, write: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write()
    } catch (error) {
      if (!isProblem(error, 'staleEpoch') || attempt === ATTEMPTS) throw error
      await membership.refreshKeys()
    }
  }
}
