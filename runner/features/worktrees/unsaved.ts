import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { gitStateOf } from '../../system/files/git-state.ts'
import { Git } from '../../system/processes/git.ts'

const NAMED = 5

/** What removing the worktree at `path` would lose, with the remedy. Undefined if nothing. */
export async function unsavedWork(path: string): Promise<string | undefined> {
  const { busy } = await gitStateOf(path)
  if (busy) return busy
  const git = new Git(path)
  const flags = [
    '--untracked-files=normal',
    '--ignored',
    '--ignore-submodules=none',
    '--no-renames',
  ]
  const status = await git.fields('status', '--porcelain', '-z', ...flags)
  const ignored = status.filter((entry) => entry.startsWith('!!'))
  const uncommitted = status.filter((entry) => !entry.startsWith('!!'))
  if (uncommitted.length > 0) {
    return `It has uncommitted work: ${names(uncommitted, 3)}. Commit or discard it.`
  }
  if (ignored.length > 0) {
    return `It has files that git ignores: ${names(ignored, 3)}. Move or delete them.`
  }
  // `git status` misses edits in files marked assume-unchanged or skip-worktree.
  const unwatched = (await git.fields('ls-files', '-v', '-z')).filter(
    (entry) => /^[a-zS]/.test(entry) && existsSync(join(path, entry.slice(2))),
  )
  if (unwatched.length > 0) {
    return `Git was told not to look at ${names(unwatched, 2)}. Undo that with git update-index.`
  }
  const lasting = ['refs/heads', 'refs/tags', 'refs/remotes']
  if (await git.line('for-each-ref', '--count=1', '--contains=HEAD', ...lasting)) return undefined
  return 'It has commits that are on no branch. Put them on one with `git switch -c NAME`.'
}

function names(entries: readonly string[], statusChars: number): string {
  const first = entries.slice(0, NAMED).map((entry) => entry.slice(statusChars))
  return first.join(', ') + (entries.length > NAMED ? ` and ${entries.length - NAMED} more` : '')
}
