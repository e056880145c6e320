import { existsSync } from 'node:fs'
import { Problem } from '../../../shared/protocol/problem.ts'
import { findGitDir } from '../../system/files/git-state.ts'
import { Git } from '../../system/processes/git.ts'
import type { Directories } from '../../topics/directories.ts'

/** The repository and commit for a worktree of `dir`. It changes nothing. */
export async function worktreeSourceOf(
  dir: string,
  directories: Directories,
): Promise<{ top: string; commit: string }> {
  if (!existsSync(dir) || !(await findGitDir(dir))) {
    const remedy = 'Give the topic the directory of one, or run `git init` there and commit.'
    throw new Problem('invalid', `${dir} is not in a git repository. ${remedy}`)
  }
  const git = new Git(dir)
  const shown = await git.line('rev-parse', '--show-toplevel')
  // The whole repository is checked out, so all of it must be allowed.
  const top = await directories.choose({ id: '', title: '' }, shown)
  const commit = await git.head()
  if (!commit) throw new Problem('invalid', `${top} has no commit yet. Make one first.`)
  return { top, commit }
}
