import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { request } from '../../system/network/request.ts'
import type { Account } from './account.ts'
import { failureAdvice, printedJson, wrangler } from './wrangler.ts'

const API = 'https://api.cloudflare.com/client/v4'
const TIMEOUT_MS = 30_000
const NO_SUBDOMAIN = 10007
const TAKEN = 10031
const DNS_LABEL = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/

const Credentials = z.union([
  z.object({ token: z.string() }),
  z.object({ key: z.string(), email: z.string() }),
])
const ApiError = z.object({ code: z.number(), message: z.string() })
type ApiError = z.infer<typeof ApiError>
const ApiReply = z.object({ success: z.boolean(), errors: z.array(ApiError) })

export interface Prompter {
  /** The lines that the user types at `prompt`. Absent where there is nobody to ask. */
  readonly ask?: (prompt: string) => AsyncIterable<string>
  report(message: string): void
}

/**
 * Has the user choose a workers.dev subdomain if the account has none. Cloudflare refuses the upload
 * until then (error 10063), and wrangler 4.86 asks for one only after uploading.
 */
export async function ensureSubdomain(
  cwd: string,
  account: Account,
  { ask, report }: Prompter,
): Promise<void> {
  const headers = await authHeaders(cwd)
  // Any other failure is left to the upload, where wrangler explains it.
  const lookup = await callApi(account, headers, 'GET').catch(() => undefined)
  if (lookup?.code !== NO_SUBDOMAIN) return

  const cause = `The account ${account.name} has no workers.dev subdomain yet.`
  const page = `https://dash.cloudflare.com/${account.id}/workers/onboarding`
  if (!ask) {
    const remedy = `Run this on a terminal to choose one, or register one at ${page}`
    throw new Problem('invalid', `${cause} ${remedy}`)
  }
  report(`${cause} Choose one: its Workers will be at NAME.SUBDOMAIN.workers.dev.`)
  for await (const line of ask('Subdomain: ')) {
    const subdomain = line.trim().toLowerCase()
    if (!DNS_LABEL.test(subdomain)) {
      report('Use up to 63 letters, digits and hyphens, with no hyphen at either end.')
      continue
    }
    const refusal = await callApi(account, headers, 'PUT', { subdomain }).catch((error) => ({
      code: undefined,
      message: messageOf(error),
    }))
    if (!refusal) return
    if (refusal.code !== TAKEN) {
      const failure = `Cloudflare did not register ${subdomain}.workers.dev (${refusal.message}).`
      throw new Problem('failed', `${failure} Try again, or register it at ${page}`)
    }
    report(`${subdomain}.workers.dev is taken. Choose another.`)
  }
  throw new Problem('invalid', `No subdomain was chosen. You can also register one at ${page}`)
}

async function authHeaders(cwd: string): Promise<Record<string, string>> {
  // Wrangler copies all that it prints into its log, so this run's log is private and is removed.
  const log = join(cwd, 'token.log')
  const env = { WRANGLER_LOG_PATH: log }
  const result = await wrangler(['auth', 'token', '--json'], { cwd, env, quiet: true })
  await rm(log, { force: true })
  const login = Credentials.safeParse(printedJson(result)).data
  if (!login) throw new Problem('failed', `Your login cannot be read. ${failureAdvice(result)}`)
  return 'token' in login
    ? { authorization: `Bearer ${login.token}` }
    : { 'x-auth-key': login.key, 'x-auth-email': login.email }
}

/** Reads or sets the account's subdomain, and gives Cloudflare's refusal if there is one. */
async function callApi(
  account: Account,
  headers: Record<string, string>,
  method: 'GET' | 'PUT',
  body?: object,
): Promise<ApiError | undefined> {
  const api = process.env.CLOUDFLARE_API_BASE_URL ?? API
  const response = await request(`${api}/accounts/${account.id}/workers/subdomain`, {
    method,
    headers: { ...headers, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
  const reply = ApiReply.safeParse(parseJson(await response.text())).data
  if (reply?.success) return undefined
  return reply?.errors[0] ?? { code: response.status, message: `HTTP ${response.status}` }
}
