import type { Context } from '../../../cli/action.ts'
import { locateHome } from '../../../home/home.ts'
import { systemKeychain } from './keychain.ts'
import { PROVIDERS } from './login.ts'
import { type LoginStatus, statusOf } from './manage.ts'
import type { ProviderName } from './types.ts'
import { Vault } from './vault.ts'

export function vaultOf({ home }: Context, provider: ProviderName): Vault {
  return new Vault(locateHome(home), provider, systemKeychain(process.env))
}

export function loginStatus(context: Context, provider: ProviderName): Promise<LoginStatus> {
  return statusOf(vaultOf(context, provider), provider, process.env)
}

export function listLogins(context: Context): Promise<LoginStatus[]> {
  return Promise.all(PROVIDERS.map((provider) => loginStatus(context, provider)))
}
