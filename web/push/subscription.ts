import type { Membership } from '../../shared/client/device/membership.ts'
import { changePush, readPush } from '../../shared/features/notifications/client.ts'
import { Problem, parseOrRefuse } from '../../shared/protocol/problem.ts'
import { type PushState, PushSubscription as Subscription } from '../../shared/protocol/push.ts'
import { fromBase64, toBase64 } from '../../shared/support/bytes.ts'

/** In the client's store, because the service worker reads it too. */
const WANTED = 'notifications/wanted'

/** Whether the user turned notifications on for this device, even if the subscription is gone. */
export async function isWanted({ platform }: Membership): Promise<boolean> {
  return (await platform.store.get(WANTED)) === true
}

/** Gives the browser and the relay the same live subscription, changing only what differs. */
export async function subscribe(
  membership: Membership,
  manager: PushManager,
  known?: PushState,
): Promise<PushState> {
  let state = known ?? (await readPush(membership))
  const held = await manager.getSubscription()
  // The relay forgets a subscription that its push service has ended, so sending it again is no use.
  const usable = held && state.endpoint && isFor(held, state.publicKey) ? held : undefined
  if (!usable) await held?.unsubscribe()
  const current = usable ?? (await create(manager, state.publicKey))
  if (!usable || current.endpoint !== state.endpoint) {
    const subscription = parseOrRefuse(Subscription, current.toJSON(), "the browser's subscription")
    state = await changePush(membership, { subscription })
  }
  await membership.platform.store.set(WANTED, true)
  return state
}

export async function unsubscribe(
  membership: Membership,
  manager: PushManager,
): Promise<PushState> {
  const state = await changePush(membership, { subscription: null })
  await membership.platform.store.delete(WANTED)
  await (await manager.getSubscription())?.unsubscribe()
  return state
}

function isFor({ options }: PushSubscription, publicKey: string): boolean {
  const key = options.applicationServerKey
  return key !== null && toBase64(new Uint8Array(key)) === toBase64(fromBase64(publicKey))
}

async function create(manager: PushManager, publicKey: string): Promise<PushSubscription> {
  try {
    const applicationServerKey = fromBase64(publicKey)
    return await manager.subscribe({ userVisibleOnly: true, applicationServerKey })
  } catch (cause) {
    const message =
      'This browser could not register with its push service. Check the network. Private windows have no push service, and Brave has it off in its privacy settings.'
    throw new Problem('offline', message, { cause })
  }
}
