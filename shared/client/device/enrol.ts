import * as z from 'zod/mini'
import { newKeyPair } from '../../crypto/key-pair.ts'
import { Keyring, Keys, newKey } from '../../crypto/keyring.ts'
import { pairingSecrets, parsePairingLink } from '../../crypto/pairing.ts'
import { places } from '../../crypto/places.ts'
import { hashSecret, newId, randomSecret } from '../../crypto/secrets.ts'
import { type DeviceCard, JoinReply, type Newcomer } from '../../protocol/http.ts'
import type { Platform, Store } from '../platform/platform.ts'
import { Api } from './api.ts'
import {
  Credentials,
  type Identity,
  loadIdentity,
  STORE_VERSION,
  saveIdentity,
} from './identity.ts'

/** Enrols this store as a relay's first device, and creates the workspace's first key. */
export async function enrolFirstDevice(
  platform: Platform,
  { url, secret, name }: { url: string; secret: string; name: string },
): Promise<Identity> {
  const credentials = await pendingCredentials(platform.store)
  const device = await newcomer(credentials)
  await new Api(platform.fetch, url).call('POST', '/claim', z.unknown(), { secret, device })
  return enrol(platform, { ...credentials, version: STORE_VERSION, url, name, keys: [newKey()] })
}

/** Redeems a pairing link. After a failure the same store may try the same link again. */
export async function joinRelay(
  platform: Platform,
  { link, name }: { link: string; name: string },
): Promise<Identity> {
  const { url, secret } = parsePairingLink(link)
  const { redeem, wrapper } = await pairingSecrets(secret)
  const credentials = await pendingCredentials(platform.store)
  const request = { redeem, device: await newcomer(credentials) }
  const { wrappedKey } = await new Api(platform.fetch, url).call(
    'POST',
    '/join',
    JoinReply,
    request,
  )
  const keys = await wrapper.open(places.invitation(), wrappedKey, Keys)
  return enrol(platform, { ...credentials, version: STORE_VERSION, url, name, keys })
}

/**
 * Joins in place of the device `former`, or of none, unless another tab has already done so. Joining
 * twice would replace the device that the other tab runs as, and drop its unsent commands.
 */
export function joinOnce(
  platform: Platform,
  { link, name, former }: { link: string; name: string; former: string | undefined },
): Promise<void> {
  const { store } = platform
  const join = async (): Promise<void> => {
    const stored = await loadIdentity(store)
    if (!stored || stored.id === former) await joinRelay(platform, { link, name })
  }
  return store.shared ? store.shared.lock('pairing', join) : join()
}

/**
 * Makes `identity` the first device of another, empty relay, keeping its keys. Safe to repeat.
 * Returns the identity for that relay, which the caller saves when it is ready to move.
 */
export async function moveIdentity(
  platform: Platform,
  identity: Identity,
  { url, secret }: { url: string; secret: string },
): Promise<Identity> {
  const request = { secret, device: await newcomer(identity), epoch: identity.keys.length }
  await new Api(platform.fetch, url).call('POST', '/claim', z.unknown(), request)
  const moved = { ...identity, url }
  await putCard(platform, moved)
  return moved
}

/** Stored before the first request, so that a retry comes from the same device. */
async function pendingCredentials(store: Store): Promise<Credentials> {
  const stored = Credentials.safeParse(await store.get('applicant')).data
  // A crash can leave credentials that were already admitted, and perhaps revoked since.
  const admitted = stored && Credentials.safeParse(await store.get('identity')).data
  if (stored && stored.id !== admitted?.id) return stored
  const credentials = { id: newId(), token: randomSecret(), keyPair: await newKeyPair() }
  await store.set('applicant', credentials)
  return credentials
}

async function newcomer({ id, token }: Credentials): Promise<Newcomer> {
  return { id, tokenHash: await hashSecret(token) }
}

async function enrol(platform: Platform, identity: Identity): Promise<Identity> {
  await putCard(platform, identity)
  await saveIdentity(platform.store, identity)
  await platform.store.delete('applicant')
  return identity
}

async function putCard({ fetch }: Platform, identity: Identity): Promise<void> {
  const { id, url, token, name, keys, keyPair } = identity
  const contents: DeviceCard = { name, publicKey: keyPair.publicKey }
  const card = await new Keyring(keys).seal(places.device(id), contents)
  await new Api(fetch, url, token).call('PUT', `/devices/${id}`, z.unknown(), { card })
}
