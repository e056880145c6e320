import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import { KEY_VARIABLES, keyInEnvironment } from './access.ts'
import { cancelAttempts } from './attempt.ts'
import { Secret } from './login.ts'
import type { Access, ProviderName } from './types.ts'
import type { Kept, Vault } from './vault.ts'

export interface LoginStatus {
  readonly provider: ProviderName
  readonly kind: Access['kind'] | 'none' | 'unreadable'
  readonly store?: Kept['store'] | 'environment'
  readonly detail: string
}

/** Resolves as `Vault.save` does. */
export async function logInWithKey(
  vault: Vault,
  text: string,
  origin?: string,
): Promise<string | undefined> {
  const key = Secret.safeParse(text.trim()).data
  if (!key) throw new Problem('invalid', 'That is not a key. Give the key alone, on one line.')
  return vault.locked(async () => {
    await cancelAttempts(vault)
    return vault.save({ kind: 'key', key, origin })
  })
}

/** False if nothing was logged in. */
export async function logOut(vault: Vault): Promise<boolean> {
  if (!existsSync(dirname(vault.path))) return false
  // Remove it at once, so that a running renewal drops its reply, and again under the lock in case
  // that renewal was writing.
  const removed = await vault.remove()
  return vault.locked(async () => {
    await cancelAttempts(vault)
    return (await vault.remove()) || removed
  })
}

/** Which credentials a request would use. It contacts no server. */
export async function statusOf(
  vault: Vault,
  provider: ProviderName,
  env: NodeJS.ProcessEnv,
): Promise<LoginStatus> {
  try {
    const kept = await vault.read()
    if (kept) {
      const { login, store } = kept
      const server = login.kind === 'key' && login.origin ? ` for ${login.origin}` : ''
      const place = store === 'file' ? `in the private file ${vault.path}` : 'kept by the keychain'
      return { provider, kind: login.kind, store, detail: `${login.kind}${server}, ${place}` }
    }
    if (!keyInEnvironment(provider, env)) return { provider, kind: 'none', detail: 'not logged in' }
    const detail = `key, from ${KEY_VARIABLES[provider]}`
    return { provider, kind: 'key', store: 'environment', detail }
  } catch (error) {
    return { provider, kind: 'unreadable', detail: messageOf(error) }
  }
}
