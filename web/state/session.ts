import { signal } from '@preact/signals'
import { loadIdentity } from '../../shared/client/device/identity.ts'
import { OfflineCache } from '../../shared/client/platform/offline-cache.ts'
import { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicAddress } from '../../shared/client/topic/topic-client.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { checkForUpdate } from '../install/updates.ts'
import { clearLocal } from '../platform/local-text.ts'
import { platform, storeWiped } from '../platform/platform.ts'
import { onWaking } from '../platform/waking.ts'
import { notifiedAddress, openNotifiedTopic } from './notified-topic.ts'
import { firstQuery } from './router.ts'

export type DeviceSession =
  | { readonly phase: 'loading' | 'unpaired' }
  | { readonly phase: 'broken'; readonly reason: string }
  | { readonly phase: 'paired'; readonly client: RelayClient }

const cache = new OfflineCache(platform.store, platform.clock)

export const deviceSession = signal<DeviceSession>({ phase: 'loading' })

/** Whether the topic list has arrived. Until then, an empty list says nothing. */
export const listLoaded = signal(false)

/** For components inside the shell, which exists only while this device is paired. */
export function useClient(): RelayClient {
  const current = deviceSession.value
  if (current.phase !== 'paired') throw new Error('useClient was called outside the shell.')
  return current.client
}

export async function openSession(notified?: TopicAddress): Promise<void> {
  // This page was revoked and has paired again. Its memory still holds the old device's drafts.
  if (deviceSession.peek().phase === 'paired') return location.reload()
  try {
    const client = await RelayClient.open({ ...platform, cache }, notified)
    if (client && notified) openNotifiedTopic(client, notified)
    listLoaded.value = false
    storeWiped.value = false
    deviceSession.value = client ? { phase: 'paired', client } : { phase: 'unpaired' }
    client?.state.subscribe((state) => {
      if (state.phase === 'online') listLoaded.value = true
      // A deploy closes every socket, so this is when a new version is likeliest.
      if (state.phase === 'online' || state.phase === 'ended') void checkForUpdate()
      if (state.phase === 'ended' && state.problem.code === 'unauthorized')
        void forgetDevice(client)
    })
  } catch (error) {
    deviceSession.value = { phase: 'broken', reason: messageOf(error) }
  }
}

/** A revoked browser keeps nothing of the workspace: no transcript, command or draft. */
async function forgetDevice(client: RelayClient): Promise<void> {
  const stored = await loadIdentity(platform.store).catch(() => undefined)
  // Another tab may have paired again since, and then the cache and the drafts are the new device's.
  if (!stored || stored.id === client.device.id) {
    clearLocal(['theme'])
    void cache.clear()
  }
  await client.forget()
}

export function startSession(): Promise<void> {
  onWaking(() => {
    const current = deviceSession.peek()
    if (current.phase === 'paired') current.client.probe()
  })
  document.addEventListener('visibilitychange', () => document.hidden && void cache.flush())
  return openSession(notifiedAddress(firstQuery.get('runner')))
}
