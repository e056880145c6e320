import { signal } from '@preact/signals'
import { OfflineCache } from '../../shared/client/platform/offline-cache.ts'
import { RelayClient } from '../../shared/client/relay-client.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { checkForUpdate } from '../install/updates.ts'
import { platform, storeWiped } from '../platform/platform.ts'
import { onWaking } from '../platform/waking.ts'

export type Session =
  | { readonly phase: 'loading' | 'unpaired' }
  | { readonly phase: 'broken'; readonly reason: string }
  | { readonly phase: 'paired'; readonly client: RelayClient }

const cache = new OfflineCache(platform.store, platform.clock)

export const session = signal<Session>({ phase: 'loading' })

/** Whether the topic list has arrived, so that an empty one means that there are no topics. */
export const listLoaded = signal(false)

/** For components inside the shell, which exists only while this device is paired. */
export function useClient(): RelayClient {
  const current = session.value
  if (current.phase !== 'paired') throw new Error('useClient was called outside the shell.')
  return current.client
}

export async function openSession(): Promise<void> {
  try {
    const client = await RelayClient.open({ ...platform, cache })
    listLoaded.value = false
    storeWiped.value = false
    session.value = client ? { phase: 'paired', client } : { phase: 'unpaired' }
    client?.state.subscribe((state) => {
      if (state.phase === 'online') listLoaded.value = true
      // A deploy closes every socket, so this is when a new version is likeliest.
      if (state.phase === 'online' || state.phase === 'ended') void checkForUpdate()
      if (state.phase === 'ended' && state.problem.code === 'unauthorized') void cache.clear()
    })
  } catch (error) {
    session.value = { phase: 'broken', reason: messageOf(error) }
  }
}

export function startSession(): Promise<void> {
  onWaking(() => {
    const current = session.peek()
    if (current.phase === 'paired') current.client.probe()
  })
  document.addEventListener('visibilitychange', () => document.hidden && void cache.flush())
  return openSession()
}
