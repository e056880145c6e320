import { existsSync } from 'node:fs'
import { Problem } from '../../../shared/protocol/problem.ts'
import { findGitDir } from '../../system/files/git-state.ts'
import { Git } from '../../system/processes/git.ts'
import type { Directories } from '../../topics/directories.ts'
import { checkNewBranch, currentBranch, findBranch } from './branches.ts'

/** By default a worktree starts from what is checked out, and its branch is named for its topic. */
export interface BranchChoice {
  readonly base?: string | undefined
  readonly branch?: string | undefined
}

/** The repository and commit for a worktree of `dir`. It changes nothing. */
export async function worktreeSourceOf(
  dir: string,
  directories: Directories,
  { base, branch }: BranchChoice,
): Promise<{ top: string; commit: string; base: string | undefined }> {
  if (!existsSync(dir) || !(await findGitDir(dir))) {
    const remedy = 'Give the topic the directory of one, or run `git init` there and commit.'
    throw new Problem('invalid', `${dir} is not in a git repository. ${remedy}`)
  }
  const git = new Git(dir)
  const shown = await git.line('rev-parse', '--show-toplevel')
  // The whole repository is checked out, so all of it must be allowed.
  const top = await directories.choose({ id: '', title: '' }, shown)
  const commit = base === undefined ? await git.head() : (await findBranch(git, base)).commit
  if (!commit) throw new Problem('invalid', `${top} has no commit yet. Make one first.`)
  if (branch !== undefined) await checkNewBranch(git, branch)
  return { top, commit, base: base ?? (await currentBranch(git)) }
}
