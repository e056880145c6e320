import * as z from 'zod/mini'
import type { Membership } from '../../client/device/membership.ts'
import { type PushChange, PushState } from '../../protocol/push.ts'

export function readPush({ api }: Membership): Promise<PushState> {
  return api.call('GET', '/push', PushState)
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
