import type { CipherFor } from '../../crypto/cipher.ts'
import { type Dial, dialWebSocket } from '../../link/wire.ts'
import { type Clock, systemClock } from '../../support/clock.ts'
import type { OfflineCache } from './offline-cache.ts'

/** JSON values by key. A write is durable once its promise resolves. */
export interface Store {
  get(key: string): Promise<unknown>
  set(key: string, value: unknown): Promise<void>
  delete(key: string): Promise<void>
  /** The values of all keys that start with `prefix`, in any order. */
  values(prefix: string): Promise<unknown[]>
  /** The file that holds a key, where there is one. For messages. */
  pathOf?(key: string): string
  /** Present where several clients use the store at once, as the tabs of a browser do. */
  readonly shared?: SharedStore
}

interface SharedStore {
  /** Changes a key's value in one atomic step, and gives the new one. A missing key stays missing. */
  update(key: string, change: (value: unknown) => unknown): Promise<unknown>
  /** Reports each key that another client writes or deletes. Returns a function that stops it. */
  watch(changed: (key: string) => void): () => void
  /** Runs `work` once no other client holds the lock `name`. A client that ends lets go of it. */
  lock(name: string, work: () => Promise<void>): Promise<void>
}

export type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string; signal: AbortSignal },
) => Promise<{ ok: boolean; status: number; text(): Promise<string> }>

/** All that the client needs from its surroundings. */
export interface Platform {
  readonly dial: Dial
  readonly fetch: Fetch
  readonly store: Store
  readonly clock: Clock
  /** WebCrypto, unless the platform has something faster. */
  readonly cipher?: CipherFor
  /** With one, topics and recent transcripts show before the relay answers. */
  readonly cache?: OfflineCache
}

/** For browsers, Deno and any other runtime with a global WebSocket and fetch. */
export function webPlatform(store: Store): Platform {
  return { dial: dialWebSocket, fetch: (url, init) => fetch(url, init), store, clock: systemClock }
}

/** For scripts that need to keep nothing. */
export function memoryStore(): Store {
  const values = new Map<string, unknown>()
  return {
    get: async (key) => values.get(key),
    set: async (key, value) => void values.set(key, structuredClone(value)),
    delete: async (key) => void values.delete(key),
    values: async (prefix) =>
      [...values].filter(([key]) => key.startsWith(prefix)).map(([, value]) => value),
  }
}
