import { signal } from '@preact/signals'
import { RelayClient } from '../../shared/client/relay-client.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { platform } from '../platform/platform.ts'

export type Session =
  | { readonly phase: 'loading' | 'unpaired' }
  | { readonly phase: 'broken'; readonly reason: string }
  | { readonly phase: 'paired'; readonly client: RelayClient }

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
    const client = await RelayClient.open(platform)
    listLoaded.value = false
    session.value = client ? { phase: 'paired', client } : { phase: 'unpaired' }
    client?.state.subscribe(({ phase }) => {
      if (phase === 'online') listLoaded.value = true
    })
  } catch (error) {
    session.value = { phase: 'broken', reason: messageOf(error) }
  }
}

export function startSession(): Promise<void> {
  const probe = (): void => {
    const current = session.peek()
    if (current.phase === 'paired' && !document.hidden) current.client.probe()
  }
  document.addEventListener('visibilitychange', probe)
  for (const event of ['online', 'offline', 'pageshow']) addEventListener(event, probe)
  return openSession()
}
