import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { pipedText } from '../../cli/prompt-text.ts'
import { findRoot } from '../../cli/root.ts'
import { openOnDesktop } from '../../cli/terminal/browser.ts'
import { askUnseen } from '../../cli/terminal/question.ts'
import { table } from '../../cli/terminal/table.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { Home, locateHome } from '../../home/home.ts'
import { readSettings } from '../../settings/index.ts'
import { PROVIDERS } from './login/login.ts'
import { listLogins, loginStatus, vaultOf } from './login/logins.ts'
import { logInWithKey, logOut } from './login/manage.ts'
import { type AccountOptions, logInToAccount } from './login/oauth.ts'
import type { ProviderName } from './login/types.ts'

interface LoginOptions {
  readonly account?: boolean
  readonly baseUrl?: string
  readonly root?: string
}

const SAFE_ISSUER = /^(https:\/\/.+|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/.*)?)$/

export async function login(
  context: Context,
  provider: ProviderName | undefined,
  { account, baseUrl, root }: LoginOptions,
): Promise<void> {
  const { out } = context
  if (!provider) {
    const logins = await listLogins(context)
    const rows = logins.map(({ provider, detail }) => [provider, oneLine(detail)])
    out.results(logins, table(rows))
    if (out.json || logins.some(({ kind }) => kind !== 'none')) return
    return out.note('Give a key with `pharo-relay login openai` or `pharo-relay login anthropic`.')
  }
  const vault = vaultOf(context, provider)
  const refusal = account
    ? await logInToAccount(vault, await accountOptions(context, root))
    : await logInWithKey(vault, await readKey(provider), baseUrl && new URL(baseUrl).origin)
  if (refusal !== undefined) {
    out.note(`No keychain could be used (${refusal}), so the secret is kept unencrypted.`)
  }
  const status = await loginStatus(context, provider)
  out.result(status, `Logged in to ${provider}: ${oneLine(status.detail)}`)
}

export async function logout(context: Context, only: ProviderName | undefined): Promise<void> {
  for (const provider of only ? [only] : PROVIDERS) {
    const removed = await logOut(vaultOf(context, provider))
    const outcome = removed ? `Logged out of ${provider}.` : `${provider} was not logged in.`
    context.out.result({ provider, removed }, outcome)
    const { store, detail } = await loginStatus(context, provider)
    if (store === 'environment') context.out.note(`${provider} still has a ${detail}.`)
  }
}

async function readKey(provider: ProviderName): Promise<string> {
  if (!process.stdin.isTTY) return pipedText()
  return (await askUnseen(`API key for ${provider} (not shown)`)) ?? ''
}

async function accountOptions({ home, out }: Context, root?: string): Promise<AccountOptions> {
  const settings = await readSettings(await findRoot(await Home.open(locateHome(home)), { root }))
  const clientId = settings.openaiClientId?.trim()
  const issuer = settings.openaiIssuer.trim().replace(/\/+$/, '')
  if (!clientId) {
    throw new Problem(
      'invalid',
      'An account needs an OAuth client id that OpenAI issued to you. Run `pharo-relay settings set openaiClientId ID`, or log in with a key: `pharo-relay login openai`.',
    )
  }
  if (!SAFE_ISSUER.test(issuer) || !URL.canParse(issuer)) {
    throw new Problem('invalid', 'openaiIssuer must be an https URL. Correct it, or unset it.')
  }
  const show = (link: string): void => {
    out.result({ link }, `Open this in a browser on this machine:\n\n${oneLine(link)}\n`)
    openOnDesktop(link)
  }
  return { issuer, clientId, port: settings.openaiCallbackPort, show }
}
