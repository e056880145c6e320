import { Problem } from '../../../shared/protocol/problem.ts'
import type { Account } from './account.ts'
import { complaintOf, wrangler } from './wrangler.ts'

/** An upload replaces whatever has its name, be it another home's relay or some other Worker. */
export async function requireVacancy(cwd: string, account: Account, name: string): Promise<void> {
  const env = { CLOUDFLARE_ACCOUNT_ID: account.id }
  const result = await wrangler(['secret', 'list', '--name', name], { cwd, env, quiet: true })
  if (result.ok) {
    const cause = `The account ${account.name} has a Worker ${name} that this home did not deploy.`
    const remedy = 'If it is your relay, `join` it. Otherwise choose another name with --name.'
    throw new Problem('conflict', `${cause} ${remedy}`)
  }
  if (result.stderr.includes(`Worker "${name}" not found`)) return
  const cause = `Cloudflare did not say whether the name ${name} is free.`
  throw new Problem('failed', `${cause} ${complaintOf(result)}`)
}
