import { computed, signal } from '@preact/signals'
import type { Membership } from '../../../shared/client/device/membership.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import {
  changePush,
  readPush,
  readPushOverSocket,
  testPush,
} from '../../../shared/features/notifications/client.ts'
import { isProblem, Problem } from '../../../shared/protocol/problem.ts'
import type { AlertKind, PushChoices, PushState } from '../../../shared/protocol/push.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { isWanted, subscribe, unsubscribe } from '../../push/subscription.ts'
import { whyUnavailable } from './availability.ts'

const WORKER_TIMEOUT_MS = 15_000

/** What the relay holds for this device. Undefined while that is not known. */
export const pushState = signal<PushState | undefined>(undefined)
export const isOn = computed(() => pushState.value?.endpoint !== undefined)

const changes = new Serial()

function update(membership: Membership, work: () => Promise<PushState>): Promise<void> {
  return changes.run(async () => {
    try {
      pushState.value = await work()
    } catch (error) {
      // Work that failed half way may have changed the state.
      pushState.value = await readPush(membership).catch(() => undefined)
      throw error
    }
  })
}

/** Loads the state, and repairs a subscription that the browser or the relay has lost or changed. */
export function refresh(client: RelayClient): Promise<void> {
  const { membership } = client
  return update(membership, async () => {
    const isAllowed = !whyUnavailable() && Notification.permission === 'granted'
    const state = await readPushOverSocket(client)
    if (isAllowed && (await isWanted(membership))) {
      return subscribe(membership, await pushManager(), state)
    }
    const isDead = state.endpoint !== undefined && !isAllowed
    return isDead ? changePush(membership, { subscription: null }) : state
  })
}

/** If the push service has ended the subscription, this renews it and sends the test again. */
export async function sendTest(client: RelayClient): Promise<void> {
  const { membership } = client
  const send = (): Promise<void> =>
    update(membership, () => testPush(membership).then(() => readPush(membership)))
  await send().catch(async (error) => {
    if (!isProblem(error, 'expired')) throw error
    await refresh(client)
    await send()
  })
}

/** Call it straight from a tap: Safari and Firefox ask for permission only then. */
export async function turnOn({ membership }: RelayClient): Promise<void> {
  if ((await Notification.requestPermission()) !== 'granted') {
    const unanswered = 'Notifications were not allowed. Try again, and choose Allow.'
    throw new Problem('forbidden', whyUnavailable() ?? unanswered)
  }
  await update(membership, async () => subscribe(membership, await pushManager()))
}

export function turnOff({ membership }: RelayClient): Promise<void> {
  return update(membership, async () => unsubscribe(membership, await pushManager()))
}

export function setKind(client: RelayClient, kind: AlertKind, wanted: boolean): Promise<void> {
  return choose(client, (choices) => ({ ...choices, off: toggled(choices.off, kind, !wanted) }))
}

export function setMuted(client: RelayClient, topic: string, muted: boolean): Promise<void> {
  // The list has a size limit, so deleted topics are dropped from it.
  const all = new Set(
    [...client.allTopics.peek(), ...client.hiddenTopics.peek()].map(({ id }) => id),
  )
  return choose(client, (choices) => ({
    ...choices,
    muted: toggled(choices.muted, topic, muted).filter((id) => all.has(id)),
  }))
}

/** Starts from the relay's copy, which another tab may have changed. */
function choose(
  { membership }: RelayClient,
  change: (choices: PushChoices) => PushChoices,
): Promise<void> {
  return update(membership, async () => {
    const { choices } = await readPush(membership)
    return changePush(membership, { choices: change(choices) })
  })
}

function toggled<T>(values: readonly T[], value: T, included: boolean): T[] {
  const others = values.filter((each) => each !== value)
  return included ? [...others, value] : others
}

async function pushManager(): Promise<PushManager> {
  try {
    const timeout = AbortSignal.timeout(WORKER_TIMEOUT_MS)
    return (await unlessAborted(navigator.serviceWorker.ready, timeout)).pushManager
  } catch (cause) {
    const message = "The app's service worker did not start. Allow site data, and reload."
    throw new Problem('storage', message, { cause })
  }
}
