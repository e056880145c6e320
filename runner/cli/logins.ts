import { systemKeychain } from '../built-in-agent/login/keychain.ts'
import { PROVIDERS } from '../built-in-agent/login/login.ts'
import { type LoginStatus, statusOf } from '../built-in-agent/login/manage.ts'
import type { ProviderName } from '../built-in-agent/login/types.ts'
import { Vault } from '../built-in-agent/login/vault.ts'
import { locateHome } from '../home/home.ts'
import type { Context } from './action.ts'

export function vaultOf({ home }: Context, provider: ProviderName): Vault {
  return new Vault(locateHome(home), provider, systemKeychain(process.env))
}

export function loginStatus(context: Context, provider: ProviderName): Promise<LoginStatus> {
  return statusOf(vaultOf(context, provider), provider, process.env)
}

export function listLogins(context: Context): Promise<LoginStatus[]> {
  return Promise.all(PROVIDERS.map((provider) => loginStatus(context, provider)))
}
