import * as z from 'zod/mini'
import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import { parseJson } from '../../../../shared/support/text.ts'
import { request } from '../../../system/network/request.ts'
import { type AccountLogin, Secret } from './login.ts'

export const LOG_IN_AGAIN = 'Run `pharo-relay login openai --account` again.'

const TIMEOUT_MS = 30_000
const ASSUMED_LIFE_SECONDS = 3600
const ACCOUNT_CLAIM = 'https://api.openai.com/auth'

const Tokens = z.object({
  access_token: Secret,
  refresh_token: z.nullish(Secret),
  id_token: z.nullish(z.string()),
  expires_in: z.nullish(z.number()),
})
const Claims = z.object({
  exp: z.optional(z.number()),
  [ACCOUNT_CLAIM]: z.optional(z.object({ chatgpt_account_id: z.optional(Secret) })),
})
const ErrorCode = z.string().check(z.regex(/^[a-z_]{1,40}$/))
const Refusal = z.object({ error: z.union([ErrorCode, z.object({ code: ErrorCode })]) })

type Client = Pick<AccountLogin, 'issuer' | 'clientId'> & Partial<AccountLogin>

/** Trades a grant for tokens. What the reply leaves out is kept from `client`. */
export async function requestTokens(
  client: Client,
  grant: Record<string, string>,
  now: number,
): Promise<AccountLogin> {
  const { issuer, clientId } = client
  const tokens = Tokens.safeParse(await post(issuer, { ...grant, client_id: clientId })).data
  if (!tokens) throw incomplete(issuer, 'access token')
  const claims = claimsOf(tokens.access_token)
  const refreshToken = tokens.refresh_token ?? client.refreshToken
  const accountId =
    claims?.[ACCOUNT_CLAIM]?.chatgpt_account_id ??
    claimsOf(tokens.id_token ?? '')?.[ACCOUNT_CLAIM]?.chatgpt_account_id ??
    client.accountId
  if (!refreshToken) throw incomplete(issuer, 'refresh token')
  if (!accountId) throw incomplete(issuer, 'account id')
  const life = tokens.expires_in ?? (claims?.exp ? claims.exp - now / 1000 : ASSUMED_LIFE_SECONDS)
  return {
    kind: 'account',
    issuer,
    clientId,
    accessToken: tokens.access_token,
    refreshToken,
    accountId,
    expiresAt: now + life * 1000,
  }
}

/** Only the error code is shown, since the description may quote the token. */
export function describeRefusal(body: unknown): string | undefined {
  const error = Refusal.safeParse(body).data?.error
  return typeof error === 'object' ? error.code : error
}

async function post(issuer: string, form: Record<string, string>): Promise<unknown> {
  const response = await request(`${issuer}/oauth/token`, {
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' },
    body: new URLSearchParams(form).toString(),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    const remedy = 'Check the network and try again.'
    throw new Problem('offline', `Cannot reach ${issuer} (${messageOf(error)}). ${remedy}`)
  })
  const body = parseJson(await response.text())
  if (response.ok) return body
  const reason = describeRefusal(body) ?? `HTTP ${response.status}`
  if (response.status === 429 || response.status >= 500) {
    throw new Problem('failed', `${issuer} gave no token (${reason}). Try again later.`)
  }
  throw new Problem('unauthorized', `${issuer} refused the login (${reason}). ${LOG_IN_AGAIN}`)
}

/** Not verified: the token came straight from its issuer, and grants nothing here. */
function claimsOf(token: string): z.infer<typeof Claims> | undefined {
  const payload = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()
  return Claims.safeParse(parseJson(payload)).data
}

function incomplete(issuer: string, part: string): Problem {
  const remedy = 'Check that the client id is one for ChatGPT accounts, or log in with a key.'
  return new Problem('failed', `The reply from ${issuer} has no ${part}. ${remedy}`)
}
