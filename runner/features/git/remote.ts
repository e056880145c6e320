import type { Push } from '../../../shared/features/git/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { gitAsUser } from '../../system/processes/user-git.ts'
import type { Checkout } from './checkout.ts'
import { failure, requireBranch, requireRemote } from './failure.ts'

/** Pushes the branch to its namesake on the remote, whatever it tracks, and never by force. */
export async function push(checkout: Checkout): Promise<Push> {
  const branch = requireBranch(checkout)
  const remote = requireRemote(checkout)
  if (!checkout.commit) throw new Problem('conflict', 'There is nothing to push. Commit first.')
  // A branch may be called `+main`, and a refspec that begins with `+` would force.
  const refspec = `refs/heads/${branch}:refs/heads/${branch}`
  const flags = ['--porcelain', ...(checkout.hasPushRemote ? [] : ['--set-upstream'])]
  const pushed = await gitAsUser(checkout.dir, ['push', ...flags, '--', remote, refspec])
  if (pushed.ok) return { remote, branch, upToDate: pushed.stdout.includes(`=\t${refspec}\t`) }
  // The status can then say how far behind the branch is. The push's failure is the one to report.
  if (pushed.stdout.includes('(fetch first)')) await fetchRemote(checkout).catch(() => {})
  throw failure(`${branch} was not pushed.`, pushed, 'Git or one of its hooks refused:')
}

/** Learns what the remote has. It changes no file and no local branch. */
export async function fetchRemote(checkout: Checkout): Promise<void> {
  const remote = requireRemote(checkout)
  const fetched = await gitAsUser(checkout.dir, ['fetch', '--quiet', '--', remote])
  if (!fetched.ok) throw failure(`Cannot fetch from ${remote}.`, fetched)
}
