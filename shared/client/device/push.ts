import * as z from 'zod/mini'
import { type PushChange, PushState } from '../../protocol/push.ts'
import type { Membership } from './membership.ts'

export function readPush({ api }: Membership): Promise<PushState> {
  return api.call('GET', '/push', PushState)
}

export function changePush({ api }: Membership, change: PushChange): Promise<PushState> {
  return api.call('PATCH', '/push', PushState, change)
}

/** Sends this device a notification now. Fails with the push service's reason. */
export async function testPush({ api }: Membership): Promise<void> {
  await api.call('POST', '/push/test', z.unknown())
}
