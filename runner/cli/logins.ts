import type { ProviderName } from '../harness/login/contract.ts'
import { systemKeychain } from '../harness/login/keychain.ts'
import { PROVIDERS } from '../harness/login/login.ts'
import { type LoginStatus, statusOf } from '../harness/login/manage.ts'
import { Vault } from '../harness/login/vault.ts'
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
