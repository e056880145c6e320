import * as z from 'zod/mini'
import { Problem } from '../protocol/problem.ts'
import { until } from '../support/until.ts'
import { joinRelay } from './device/enrol.ts'
import { Membership } from './device/membership.ts'
import { memoryStore, type Platform, type Store, webPlatform } from './platform/platform.ts'
import { RelayClient } from './relay-client.ts'

export interface DeviceOptions {
  /** From `pharo-relay pair`. Ignored if `store` has already joined a relay. */
  readonly link?: string | undefined
  /** What other devices call this one. */
  readonly name?: string | undefined
  /** Keeps the device for the next time. By default it lasts as long as the process. */
  readonly store?: Store | undefined
}

/** Connects as a device of its own, through web-standard APIs alone. */
export async function connectDevice({
  link,
  name = 'Script',
  store = memoryStore(),
}: DeviceOptions): Promise<RelayClient> {
  const platform = webPlatform(store)
  if (link && !(await Membership.load(platform))) await joinRelay(platform, { link, name })
  const client = await connectOn(platform)
  if (client) return client
  const remedy = 'Pass a `link` from `pharo-relay pair`.'
  throw new Problem('notFound', `This store belongs to no relay yet. ${remedy}`)
}

/** A client that is connected. Undefined where the store has not joined a relay. */
export async function connectOn(platform: Platform): Promise<RelayClient | undefined> {
  const client = await RelayClient.open(platform)
  try {
    if (client) await firstContact(client)
    return client
  } catch (error) {
    client?.close()
    throw error
  }
}

/** Like `client.ready`, but fails where the relay cannot be reached. */
export async function firstContact(client: RelayClient): Promise<void> {
  const state = await until(() => client.state.value.phase !== 'connecting' && client.state.value)
  // A refused socket gives no cause, but a request does. If that passes, the next socket may too.
  if (state.phase === 'offline') await client.membership.api.call('GET', '/me', z.unknown())
  await client.ready()
}
