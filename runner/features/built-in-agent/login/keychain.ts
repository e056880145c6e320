import type { AsyncEntry } from '@napi-rs/keyring'
import { unlessAborted } from '../../../../shared/support/abort.ts'

export interface Keychain {
  get(name: string): Promise<string | undefined>
  set(name: string, secret: string): Promise<void>
  delete(name: string): Promise<void>
}

const SERVICE = 'pharo-relay'
/** Long enough to type a password into the system's prompt, which nobody may be there to see. */
const PATIENCE_MS = 60_000

export function systemKeychain(env: NodeJS.ProcessEnv): Keychain {
  async function withEntry<T>(name: string, use: (entry: AsyncEntry) => Promise<T>): Promise<T> {
    if (env.PHARO_RELAY_KEYCHAIN === 'off') throw new Error('PHARO_RELAY_KEYCHAIN is off')
    const { AsyncEntry } = await import('@napi-rs/keyring').catch(() => {
      throw new Error('the optional package @napi-rs/keyring does not load')
    })
    // By default the library falls back to the kernel's keyring, which a reboot empties.
    const entry = new AsyncEntry(SERVICE, name, { linux: { store: 'secret-service' } })
    return unlessAborted(use(entry), AbortSignal.timeout(PATIENCE_MS))
  }
  return {
    get: async (name) => (await withEntry(name, (entry) => entry.getPassword())) ?? undefined,
    set: (name, secret) => withEntry(name, (entry) => entry.setPassword(secret)),
    async delete(name) {
      await withEntry(name, (entry) => entry.deleteCredential())
    },
  }
}
