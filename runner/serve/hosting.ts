import * as z from 'zod/mini'
import { loadIdentity } from '../../shared/client/identity.ts'
import { parseOrRefuse } from '../../shared/protocol/problem.ts'
import type { Home } from '../home/home.ts'

const KEY = 'local-relay'

/** What a home keeps about the relay that it serves. */
const Hosting = z.object({ secret: z.string(), port: z.int() })
export type Hosting = z.infer<typeof Hosting>

export async function loadHosting({ store }: Home): Promise<Hosting | undefined> {
  const stored = await store.get(KEY)
  if (stored === undefined) return undefined
  return parseOrRefuse(Hosting, stored, `store/${KEY}.json in the home`)
}

export function saveHosting({ store }: Home, hosting: Hosting): Promise<void> {
  return store.set(KEY, hosting)
}

/** For a home that moves to a relay elsewhere. */
export function forgetHosting({ store }: Home): Promise<void> {
  return store.delete(KEY)
}

/** The URL of the relay that this home has joined, unless it serves its own or has none yet. */
export async function remoteRelayOf(home: Home): Promise<string | undefined> {
  return (await loadHosting(home)) ? undefined : (await loadIdentity(home.store))?.url
}
