import * as z from 'zod/mini'
import { KeyPair } from '../../crypto/key-pair.ts'
import { Keys } from '../../crypto/keyring.ts'
import { Id } from '../../protocol/primitives.ts'
import { Problem } from '../../protocol/problem.ts'
import type { Store } from '../platform/platform.ts'

/** The version of everything that the client keeps in its store. */
export const STORE_VERSION = 1

export const Credentials = z.object({ id: Id, token: z.string(), keyPair: KeyPair })
export type Credentials = z.infer<typeof Credentials>

/** What makes this store a device of one workspace. */
export const Identity = z.extend(Credentials, {
  version: z.literal(STORE_VERSION),
  url: z.string(),
  name: z.string(),
  keys: Keys,
})
export type Identity = z.infer<typeof Identity>

const Versioned = z.object({ version: z.number() })

export async function loadIdentity(store: Store): Promise<Identity | undefined> {
  const stored = await store.get('identity')
  if (stored === undefined) return undefined
  if ((Versioned.safeParse(stored).data?.version ?? 0) > STORE_VERSION) {
    throw new Problem('version', 'A newer pharo-relay wrote this data. Update to open it.')
  }
  const identity = Identity.safeParse(stored).data
  if (identity) return identity
  const path = store.pathOf?.('identity')
  const message = path
    ? `${path} is damaged. Restore it from a backup, or pair a new --home.`
    : "This device's keys are damaged. Clear this site's data, and pair again."
  throw new Problem('storage', message)
}

/** Saves a new name or new keys, unless another process has already saved newer keys. */
export async function amendIdentity(
  store: Store,
  { id, name, keys }: Pick<Identity, 'id' | 'name' | 'keys'>,
): Promise<void> {
  const stored = await loadIdentity(store)
  if (stored?.id !== id || stored.keys.length > keys.length) return
  await saveIdentity(store, { ...stored, name, keys })
}

export function saveIdentity(store: Store, identity: Identity): Promise<void> {
  return store.set('identity', identity)
}
