import which from 'which'
import * as z from 'zod/mini'
import { coversBranch } from '../../../shared/features/git/describe.ts'
import type { Check, NewPullRequest, PullRequest } from '../../../shared/features/git/schema.ts'
import { Problem, parseOrRefuse } from '../../../shared/protocol/problem.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { type Finished, runAsUser } from '../../system/processes/user-git.ts'
import type { Checkout } from './checkout.ts'
import { compareLink } from './compare-link.ts'
import { failure, requireBranch, requireRemote } from './failure.ts'
import { push } from './remote.ts'

/** Shorter than a device waits for a query's answer. */
const GH_TIMEOUT_MS = 45_000
const NO_GH = "`gh` is not on the runner's PATH."
const NOT_GITHUB = 'The remote is on no GitHub host that `gh` is logged in to.'

const text = z._default(z.string(), '')

/** A check run has `name`, `status` and `conclusion`. A commit's status has `context` and `state`. */
const GhCheck = z.object({
  name: text,
  workflowName: text,
  status: text,
  conclusion: text,
  detailsUrl: text,
  context: text,
  state: text,
  targetUrl: text,
})

const GhPullRequest = z.object({
  number: z.number(),
  url: z.url({ protocol: /^https?$/ }),
  title: text,
  state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
  isDraft: z.optional(z.boolean()),
  headRefName: z.optional(z.string()),
  headRefOid: text,
  statusCheckRollup: z.nullish(z.array(GhCheck)),
})

const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const

/** Any other word means that the check has not finished. */
const CHECK_STATES: Record<string, Check['state']> = {
  SUCCESS: 'passed',
  SKIPPED: 'skipped',
  NEUTRAL: 'skipped',
  CANCELLED: 'cancelled',
  ERROR: 'failed',
  FAILURE: 'failed',
  STARTUP_FAILURE: 'failed',
  TIMED_OUT: 'failed',
  ACTION_REQUIRED: 'failed',
}

/** The branch's pull request and its checks, or why `gh` cannot tell. */
export async function findPullRequest(checkout: Checkout): Promise<PullRequest> {
  const branch = requireBranch(checkout)
  requireRemote(checkout)
  const url = compareLink(checkout.remoteUrl ?? '', branch, checkout.base)
  const none: PullRequest = { state: 'none', url, checks: [] }
  // The branch is not named, since `gh` would take one called `12` for a pull request's number.
  const viewed = await gh(checkout, ['view', '--json', Object.keys(GhPullRequest.shape).join()])
  if (viewed?.stderr.includes('no pull requests found')) return none
  if (!viewed?.ok) return { ...none, state: 'unknown', reason: reasonOf(viewed) }
  const found = parseOrRefuse(GhPullRequest, parseJson(viewed.stdout), "gh's answer")
  // `gh` looks for the branch that this one tracks, which may be its base.
  if ((found.headRefName ?? branch) !== branch) return none
  return {
    state: found.state === 'OPEN' && found.isDraft ? 'draft' : STATES[found.state],
    url: found.url,
    number: found.number,
    title: found.title,
    checks: (found.statusCheckRollup ?? []).map(checkOf),
    stale: found.headRefOid !== checkout.commit,
  }
}

/** Pushes the branch and opens its pull request. Where `gh` does not apply, it gives a link. */
export async function openPullRequest(
  from: Checkout,
  { title, body = '', base = from.base, draft }: NewPullRequest & { title: string },
): Promise<PullRequest> {
  const checkout = { ...from, base }
  if (requireBranch(checkout) === base) {
    const remedy = 'Give the topic a worktree, or switch to another branch.'
    throw new Problem('conflict', `A pull request needs another branch than ${base}. ${remedy}`)
  }
  const known = await findPullRequest(checkout)
  if (coversBranch(known)) return known
  const { branch } = await push(checkout)
  const link = compareLink(checkout.remoteUrl ?? '', branch, base)
  const pushed = `${branch} was pushed, but no pull request was opened.`

  // With `=`, a value that begins with a dash cannot be taken for a flag.
  const flags = [`--title=${title}`, `--body=${body}`]
  if (base) flags.push(`--base=${base}`)
  if (draft) flags.push('--draft')
  const made = await gh(checkout, ['create', ...flags])
  if (made?.ok) {
    const found = await findPullRequest(checkout)
    const url = /^https?:\S+/m.exec(made.stdout)?.[0]
    // It exists, even if it cannot be read back just now.
    return coversBranch(found) ? found : { state: draft ? 'draft' : 'open', url, title, checks: [] }
  }
  if (made && !isElsewhere(made)) {
    const { message } = failure(pushed, made)
    throw new Problem('failed', link ? `${message}\n\nOr open it by hand: ${link}` : message)
  }
  if (link) return { state: 'unknown', url: link, checks: [], reason: reasonOf(made) }
  throw new Problem('failed', `${pushed} ${reasonOf(made)} The remote has no web address either.`)
}

/** Runs `gh pr`. Undefined if `gh` is not installed. */
async function gh({ dir }: Checkout, args: string[]): Promise<Finished | undefined> {
  const program = await which('gh', { nothrow: true })
  return program ? runAsUser(program, ['pr', ...args], dir, GH_TIMEOUT_MS) : undefined
}

function isElsewhere({ stderr }: Finished): boolean {
  return stderr.includes('none of the git remotes')
}

function reasonOf(failed: Finished | undefined): string {
  if (!failed) return NO_GH
  return isElsewhere(failed) ? NOT_GITHUB : failure('Cannot ask GitHub.', failed).message
}

function checkOf(check: z.infer<typeof GhCheck>): Check {
  const word = check.state || (check.status === 'COMPLETED' ? check.conclusion : check.status)
  const url = check.detailsUrl || check.targetUrl
  return {
    name: [check.workflowName, check.name || check.context].filter(Boolean).join(' / '),
    state: CHECK_STATES[word] ?? 'pending',
    // Any app on the repository can set this, and a page links to it.
    url: /^https?:\/\//.test(url) ? url : undefined,
  }
}
