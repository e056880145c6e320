import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { loadIdentity } from '../../../shared/client/device/identity.ts'
import type { Home } from '../../home/home.ts'

const KEY = 'local-relay'
/** Set when a home moves to another relay, so that its missing record is not taken for damage. */
const LEFT = 'left-local-relay'

/** What a home keeps about the relay that it serves. */
const Hosting = z.object({ secret: z.string(), port: z.int(), publicUrl: z.optional(z.string()) })
export type Hosting = z.infer<typeof Hosting>

export function loadHosting(home: Home): Promise<Hosting | undefined> {
  return home.read(KEY, Hosting)
}

export function saveHosting({ store }: Home, hosting: Hosting): Promise<void> {
  return store.set(KEY, hosting)
}

/** For a home that moves to a relay elsewhere. */
export async function forgetHosting({ store }: Home): Promise<void> {
  await store.set(LEFT, true)
  await store.delete(KEY)
}

/** The URL of the relay that this home has joined, unless it serves its own or has none yet. */
export async function remoteRelayOf(home: Home): Promise<string | undefined> {
  if ((await loadHosting(home)) || (await orphanedPort(home))) return undefined
  return (await loadIdentity(home.store))?.url
}

/** The local relay's port according to the home's identity, for when the hosting record is lost. */
export async function orphanedPort(home: Home): Promise<number | undefined> {
  const port = /^http:\/\/127\.0\.0\.1:(\d+)$/.exec(
    (await loadIdentity(home.store))?.url ?? '',
  )?.[1]
  if (!port || !existsSync(join(home.dir, 'relay')) || (await home.read(LEFT, z.boolean())))
    return undefined
  return Number(port)
}
