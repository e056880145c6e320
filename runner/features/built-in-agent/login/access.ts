import { Problem } from '../../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../../shared/support/abort.ts'
import { type Keychain, systemKeychain } from './keychain.ts'
import { type AccountLogin, Secret } from './login.ts'
import { LOG_IN_AGAIN, requestTokens } from './tokens.ts'
import type { FindAccess, ProviderName } from './types.ts'
import { Vault } from './vault.ts'

const MARGIN_MS = 60_000

export interface AccessOptions {
  /** The home's directory. */
  readonly home: string
  readonly env?: NodeJS.ProcessEnv
  readonly fetch?: typeof fetch
  readonly keychain?: Keychain
}

export const KEY_VARIABLES: Record<ProviderName, string> = {
  openai: 'OPENAI_API_KEY',
  anthropic: 'ANTHROPIC_API_KEY',
  compatible: 'OPENAI_API_KEY',
}

/**
 * A login takes priority over the environment. Each request rereads it, so a logout applies at
 * once.
 */
export function accessIn({
  home,
  env = process.env,
  fetch: send = fetch,
  keychain = systemKeychain(env),
}: AccessOptions): FindAccess {
  const vaults: Partial<Record<ProviderName, Vault>> = {}
  return async (provider) => {
    vaults[provider] ??= new Vault(home, provider, keychain)
    const vault = vaults[provider]
    const login = (await vault.read())?.login
    if (login?.kind === 'account') return { kind: 'account', fetch: accountFetch(vault, send) }
    if (!login && !keyInEnvironment(provider, env)) return undefined
    return { kind: 'key', fetch: keyFetch(vault, provider, env, send) }
  }
}

export function keyInEnvironment(
  provider: ProviderName,
  env: NodeJS.ProcessEnv,
): string | undefined {
  const variable = KEY_VARIABLES[provider]
  const key = env[variable]?.trim()
  if (!key) return undefined
  if (Secret.safeParse(key).success) return key
  throw new Problem('invalid', `${variable} holds more than a key. Set it to the key alone.`)
}

function keyFetch(
  vault: Vault,
  provider: ProviderName,
  env: NodeJS.ProcessEnv,
  send: typeof fetch,
): typeof fetch {
  return async (input, init) => {
    const { origin } = new URL(input instanceof Request ? input.url : input)
    const login = (await vault.read())?.login
    const fits = login?.kind === 'key' && (login.origin ?? origin) === origin
    const key = fits ? login.key : keyInEnvironment(provider, env)
    if (!key && provider !== 'compatible') {
      const remedy = `Run \`pharo-relay login ${provider}\`.`
      throw new Problem('unauthorized', `There is no key for ${provider} any more. ${remedy}`)
    }
    const credentials: Record<string, string> = {}
    if (key && provider === 'anthropic') credentials['x-api-key'] = key
    else if (key) credentials.authorization = `Bearer ${key}`
    return send(input, withCredentials(input, init, credentials))
  }
}

function accountFetch(vault: Vault, send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const sendAs = ({ accessToken, accountId }: AccountLogin): Promise<Response> => {
      const headers = { authorization: `Bearer ${accessToken}`, 'chatgpt-account-id': accountId }
      const copy = input instanceof Request ? input.clone() : input
      return send(copy, withCredentials(input, init, headers))
    }
    // A cancel stops the wait but not the renewal, whose reply has the only valid refresh token.
    const signal = init?.signal ?? undefined
    const login = await unlessAborted(freshAccount(vault), signal)
    const response = await sendAs(login)
    if (response.status !== 401) return response
    await response.body?.cancel()
    return sendAs(await unlessAborted(renew(vault, login), signal))
  }
}

function withCredentials(
  input: Parameters<typeof fetch>[0],
  init: RequestInit | undefined,
  credentials: Record<string, string>,
): RequestInit {
  const headers = new Headers(init?.headers ?? (input instanceof Request ? input.headers : {}))
  for (const [name, value] of Object.entries(credentials)) headers.set(name, value)
  // A redirect would carry `x-api-key` to whichever server it names.
  return { ...init, headers, redirect: 'error' }
}

/** The stored account, renewed first if it is about to expire. */
async function freshAccount(vault: Vault): Promise<AccountLogin> {
  const login = await storedAccount(vault)
  return isExpiring(login) ? renew(vault, login) : login
}

/** A refresh token works once, so whoever waited for the lock takes what its holder stored. */
function renew(vault: Vault, stale: AccountLogin): Promise<AccountLogin> {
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
