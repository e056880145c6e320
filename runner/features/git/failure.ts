import { Problem } from '../../../shared/protocol/problem.ts'
import type { Finished } from '../../system/processes/user-git.ts'
import type { Checkout } from './checkout.ts'

const QUOTED_CHARS = 2000

/** What git or `gh` prints, and what that means to the user. The first match counts. */
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [
    /\[rejected\] \((fetch first|non-fast-forward)\)/,
    'The remote has commits that this branch lacks, and a push is never forced. Ask the agent to pull them, or run `git pull`, and push again.',
  ],
  [/\[remote rejected\]/, 'The remote refused it. Change what it asks for, and push again.'],
  [
    /could not read (Username|Password)|Authentication failed|Permission denied \(|returned error: 40[13]/,
    "Git has no login that the remote accepts. On the runner's machine, set up a credential helper, as `gh auth setup-git` does, or an SSH key that needs no typing.",
  ],
  [
    /Host key verification failed/,
    "SSH does not trust the remote's host. Connect to it once from a terminal on the runner's machine.",
  ],
  [
    /Could not resolve host|Failed to connect|Connection (refused|timed out)|error connecting to/,
    "The remote cannot be reached. Check its address, and the runner's network.",
  ],
  [
    /(Author|Committer) identity unknown/,
    "Git does not know who you are. On the runner's machine, run `git config --global user.name NAME`, and the same for `user.email`.",
  ],
  [
    /failed to sign the data|failed to write commit object/,
    "Git could not sign or write it. If you sign commits, unlock the key on the runner's machine.",
  ],
  [/gh auth login|GH_TOKEN/, "`gh` is not logged in. Run `gh auth login` on the runner's machine."],
]

/** Says `what` went wrong and why, and then quotes the program. */
export function failure(what: string, finished: Finished, otherwise = ''): Problem {
  const output = [finished.stdout, finished.stderr].join('\n')
  const cause = CAUSES.find(([pattern]) => pattern.test(output))?.[1] ?? otherwise
  const quoted = output
    .replace(/^(hint:.*|Done)$\n?/gm, '')
    .replace(/(\w:\/\/)[^\s/@]+@/g, '$1')
    .trim()
    .slice(-QUOTED_CHARS)
  return new Problem('failed', `${`${what} ${cause}`.trim()}\n\n${quoted}`.trim())
}

export function requireBranch({ branch }: Checkout): string {
  if (branch) return branch
  throw new Problem('conflict', 'No branch is checked out. Run `git switch -c NAME` first.')
}

export function requireRemote({ remote }: Checkout): string {
  if (remote) return remote
  throw new Problem('notFound', 'There is no remote to use. Run `git remote add origin URL` first.')
}
