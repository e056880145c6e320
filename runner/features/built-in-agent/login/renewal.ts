import { Problem } from '../../../../shared/protocol/problem.ts'
import type { AccountLogin } from './login.ts'
import { LOG_IN_AGAIN, requestTokens } from './tokens.ts'
import type { Vault } from './vault.ts'

const MARGIN_MS = 60_000

/** The stored account, renewed first if it is about to expire. */
export async function freshAccount(vault: Vault): Promise<AccountLogin> {
  const login = await storedAccount(vault)
  return isExpiring(login) ? renew(vault, login) : login
}

/** A refresh token works once, so whoever waited for the lock takes what its holder stored. */
export function renew(vault: Vault, stale: AccountLogin): Promise<AccountLogin> {
  return vault.locked(async () => {
    const login = await storedAccount(vault)
    if (login.accessToken !== stale.accessToken && Date.now() < login.expiresAt) return login
    const grant = { grant_type: 'refresh_token', refresh_token: login.refreshToken }
    const renewed = await requestTokens(login, grant, Date.now())
    if (!(await vault.update(renewed))) throw loggedOut()
    return renewed
  })
}

function isExpiring({ expiresAt }: AccountLogin): boolean {
  return expiresAt - Date.now() <= MARGIN_MS
}

async function storedAccount(vault: Vault): Promise<AccountLogin> {
  const login = (await vault.read())?.login
  if (login?.kind !== 'account') throw loggedOut()
  return login
}

function loggedOut(): Problem {
  return new Problem('unauthorized', `The OpenAI account is logged out. ${LOG_IN_AGAIN}`)
}
