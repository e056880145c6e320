// Merges a worktree's branch and its base. The commit is made aside, and a branch then moves
// forward to it, so a conflict or a refusal leaves no merge under way.
import { existsSync } from 'node:fs'
import type { MergeChoices, MergeResult, MergeSide } from '../../../shared/features/merge/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { listNames } from '../../../shared/support/text.ts'
import { gitStateOf } from '../../system/files/git-state.ts'
import { Git } from '../../system/processes/git.ts'
import { type Branch, currentBranch, findBranch } from '../worktrees/index.ts'
import { Conflicts } from './conflicts.ts'
import { readAlignedTrees } from './moves.ts'
import { writeTree } from './objects.ts'
import { mergeTrees } from './trees.ts'

export interface MergeRequest {
  /** The top of the topic's worktree. */
  readonly dir: string
  readonly base: string
  readonly into: MergeSide
  readonly choices: MergeChoices
  /** Throws if the files of this checkout may not be changed now. */
  checkCheckout(dir: string): Promise<void>
}

export async function mergeBranches(request: MergeRequest): Promise<MergeResult> {
  const git = new Git(request.dir)
  const branches = await findBranches(git, request)
  const target = branches[request.into]
  const source = branches[request.into === 'base' ? 'topic' : 'base']
  const names = { from: source.name, into: target.name }
  const unchanged = { ...names, commit: target.commit, conflicts: [], more: 0 }

  const ancestor = await git.line('merge-base', target.commit, source.commit).catch((cause) => {
    const message = `${source.name} and ${target.name} have no commit in common.`
    throw new Problem('conflict', `${message} If the clone is shallow, fetch the rest.`, { cause })
  })
  if (ancestor === source.commit) return { ...unchanged, state: 'upToDate' }

  let commit = source.commit
  if (ancestor !== target.commit) {
    const conflicts = new Conflicts(request.choices)
    const commits = { ancestor, topic: branches.topic.commit, base: branches.base.commit }
    const trees = await readAlignedTrees(git, commits)
    const merged = await mergeTrees(git, trees, conflicts)
    const { undecided, more } = conflicts
    if (undecided.length > 0)
      return { ...unchanged, state: 'conflicts', conflicts: undecided, more }
    commit = await commitMerge(git, await writeTree(git, merged), target, source)
  }
  await fastForward(git, target, commit, request)
  return { ...unchanged, state: 'merged', commit }
}

async function findBranches(
  git: Git,
  { dir, base: baseName, into }: MergeRequest,
): Promise<Record<MergeSide, Branch>> {
  await refuseIfBusy(dir)
  const name = await currentBranch(git)
  if (!name) throw new Problem('conflict', `${dir} is on no branch. Switch to one there.`)
  const [topic, base] = await Promise.all([findBranch(git, name), findBranch(git, baseName)])
  if (into === 'topic') return { topic, base }
  if (base.isRemote) {
    throw new Problem('invalid', `${base.name} is a remote's branch. Open a pull request instead.`)
  }
  const left = await uncommittedPaths(git, 'normal')
  if (left.length > 0) {
    const cause = `The merge would leave out the topic's uncommitted work: ${listNames(left)}.`
    throw new Problem('conflict', `${cause} Commit or discard it.`)
  }
  return { topic, base }
}

async function commitMerge(
  git: Git,
  tree: string,
  target: Branch,
  source: Branch,
): Promise<string> {
  // Unlike `git commit`, `commit-tree` does not read this setting.
  const signs = await git.line('config', '--type=bool', '--default=false', 'commit.gpgSign')
  const parents = ['-p', target.commit, '-p', source.commit]
  const args = ['commit-tree', ...(signs === 'true' ? ['-S'] : []), ...parents, tree]
  const input = `Merge branch '${source.name}' into ${target.name}\n`
  return (await git.run(args, { input })).toString().trim()
}

/** Moves the branch, with its files if it is checked out. Fails if it has gained a commit since. */
async function fastForward(
  git: Git,
  branch: Branch,
  commit: string,
  { checkCheckout }: MergeRequest,
): Promise<void> {
  const checkouts = await listCheckouts(git)
  const dir = checkouts.find(({ ref }) => ref === branch.ref)?.dir
  if (dir === undefined) {
    // A checkout in the middle of a rebase is detached, and may be rewriting this very branch.
    for (const each of checkouts) if (!each.ref) await refuseIfBusy(each.dir)
    await git.bytes('update-ref', '-m', 'merge', branch.ref, commit, branch.commit)
    return
  }
  await checkCheckout(dir)
  await refuseIfBusy(dir)
  const there = new Git(dir)
  const changing = new Set(
    await git.fields('diff-tree', '-r', '-z', '--name-only', branch.commit, commit),
  )
  const inTheWay = (await uncommittedPaths(there, 'all')).filter((path) => changing.has(path))
  if (inTheWay.length > 0) {
    const cause = `The merge would change uncommitted work in ${dir}: ${listNames(inTheWay)}.`
    throw new Problem('conflict', `${cause} Commit or stash it there.`)
  }
  if ((await currentBranch(there)) !== branch.name) {
    throw new Problem('conflict', `${dir} has just left ${branch.name}. Merge again.`)
  }
  // Each flag overrides a setting that would move the user's files, or leave the branch behind.
  const flags = ['--ff-only', '--no-autostash', '--no-overwrite-ignore', '--no-squash']
  await there.bytes('merge', ...flags, commit)
}

async function listCheckouts(git: Git): Promise<{ dir: string; ref: string | undefined }[]> {
  const blocks = (await git.line('worktree', 'list', '--porcelain')).split('\n\n')
  return blocks.flatMap((block) => {
    const dir = /^worktree (.+)/.exec(block)?.[1]
    const isReal = dir !== undefined && existsSync(dir) && !/^bare$/m.test(block)
    return isReal ? { dir, ref: /^branch (.+)$/m.exec(block)?.[1] } : []
  })
}

async function uncommittedPaths(git: Git, untracked: 'normal' | 'all'): Promise<string[]> {
  const flags = ['--porcelain', '-z', '--no-renames', `--untracked-files=${untracked}`]
  return (await git.fields('status', ...flags)).map((entry) => entry.slice(3))
}

async function refuseIfBusy(dir: string): Promise<void> {
  const { busy } = await gitStateOf(dir)
  if (busy) throw new Problem('conflict', `Nothing was merged, because of ${dir}. ${busy}`)
}
