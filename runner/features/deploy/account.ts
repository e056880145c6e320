import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { failureAdvice, printedJson, wrangler } from './wrangler.ts'

const Account = z.object({ id: z.string(), name: z.string() })
export type Account = z.infer<typeof Account>
const WhoAmI = z.object({ accounts: z.array(Account) })

const ACCOUNT_ID = /^[0-9a-f]{32}$/

/**
 * The accounts of wrangler's user. Logs in first if that is needed and somebody is at a
 * terminal.
 */
export async function logIn(cwd: string, attended: boolean): Promise<Account[]> {
  const known = await whoAmI(cwd)
  if (known) return known
  const loggedIn = attended && (await wrangler(['login'], { cwd })).ok && (await whoAmI(cwd))
  if (loggedIn) return loggedIn
  const remedy = 'Run this on a terminal to log in with a browser, or set CLOUDFLARE_API_TOKEN.'
  throw new Problem('unauthorized', `You are not logged in to Cloudflare. ${remedy}`)
}

export function chooseAccount(accounts: readonly Account[], wanted: string | undefined): Account {
  const [match, another] = accounts.filter(({ id, name }) => !wanted || [id, name].includes(wanted))
  if (match && !another) return match
  // A narrow token may deploy to an account that it cannot list.
  if (accounts.length === 0 && wanted && ACCOUNT_ID.test(wanted))
    return { id: wanted, name: wanted }
  const cause = another
    ? 'This login has several Cloudflare accounts.'
    : `This login has no Cloudflare account${wanted ? ` ${wanted}` : ''}.`
  const remedy = 'Choose with --account ID, or change the login with `npx wrangler login`.'
  const choices = accounts.map(({ id, name }) => `  ${id}  ${name}`)
  throw new Problem('invalid', [`${cause} ${remedy}`, ...choices].join('\n'))
}

/** Undefined for a login that is missing or has expired. */
async function whoAmI(cwd: string): Promise<Account[] | undefined> {
  const result = await wrangler(['whoami', '--json'], { cwd, quiet: true })
  const { stdout, stderr } = result
  const user = WhoAmI.safeParse(printedJson(result)).data
  if (user) return user.accounts
  if (/"loggedIn": ?false|Not logged in/.test(stdout + stderr)) return undefined
  throw new Problem('failed', `Cloudflare did not confirm your login. ${failureAdvice(result)}`)
}

/** An upload would replace any Worker of the same name, such as another home's relay. */
export async function requireFreeName(cwd: string, account: Account, name: string): Promise<void> {
  const env = { CLOUDFLARE_ACCOUNT_ID: account.id }
  const result = await wrangler(['secret', 'list', '--name', name], { cwd, env, quiet: true })
  if (result.ok) {
    const cause = `The account ${account.name} has a Worker ${name} that this home did not deploy.`
    const remedy = 'If it is your relay, `join` it. Otherwise choose another name with --name.'
    throw new Problem('conflict', `${cause} ${remedy}`)
  }
  if (result.stderr.includes(`Worker "${name}" not found`)) return
  const cause = `Cloudflare did not say whether the name ${name} is free.`
  throw new Problem('failed', `${cause} ${failureAdvice(result)}`)
}
