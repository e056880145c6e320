import * as z from 'zod/mini'
import type { Membership } from '../../client/device/membership.ts'
import type { RelayClient } from '../../client/relay-client.ts'
import { type PushChange, PushState } from '../../protocol/push.ts'

export function readPush({ api }: Membership): Promise<PushState> {
  return api.call('GET', '/push', PushState)
}

/** As `readPush`. A page asks at each visit, and a frame costs a fortieth of an HTTP request. */
export function readPushOverSocket(client: RelayClient): Promise<PushState> {
  return client
    .request({ type: 'pushState' })
    .then(PushState.parse, () => readPush(client.membership))
}

export function changePush({ api }: Membership, change: PushChange): Promise<PushState> {
  return api.call('PATCH', '/push', PushState, change)
}

/** The ids of the devices that have notifications on. */
export function subscribedDevices({ api }: Membership): Promise<string[]> {
  return api.call('GET', '/push/devices', z.array(z.string()))
}

/** Sends a device, by default this one, a notification now. Fails with the push service's reason. */
export async function testPush({ api }: Membership, device?: string): Promise<void> {
  await api.call('POST', device ? `/push/test/${device}` : '/push/test', z.unknown())
}
