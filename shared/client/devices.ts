import { formatPairingLink, pairingSecrets } from '../crypto/pairing.ts'
import { places } from '../crypto/places.ts'
import { hashSecret, randomSecret } from '../crypto/secrets.ts'
import { DeviceCard, DeviceList, InviteReply, type InviteRequest } from '../protocol/http.ts'
import type { Membership } from './membership.ts'

export interface Device {
  readonly id: string
  readonly name: string
  readonly joinedAt: number
}

export interface Invitation {
  readonly link: string
  readonly expiresAt: number
}

export async function listDevices({ api, keyring }: Membership): Promise<Device[]> {
  const devices = await api.call('GET', '/devices', DeviceList)
  return Promise.all(
    devices.map(async ({ id, joinedAt, card }) => {
      const opened = card ? await keyring.tryOpen(places.device(id), card, DeviceCard) : undefined
      return { id, joinedAt, name: opened?.name ?? 'Unfinished pairing' }
    }),
  )
}

export async function invite({ api, keyring, url }: Membership): Promise<Invitation> {
  const secret = randomSecret()
  const { redeem, wrapper } = await pairingSecrets(secret)
  const request: InviteRequest = {
    redeemHash: await hashSecret(redeem),
    wrappedKey: await wrapper.seal(places.invitation(), keyring.keys),
  }
  const { expiresAt } = await api.call('POST', '/invitations', InviteReply, request)
  return { link: formatPairingLink({ url, secret }), expiresAt }
}
