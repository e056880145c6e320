import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Commit, NewCommit } from '../../../shared/features/git/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { excerpt, listNames } from '../../../shared/support/text.ts'
import { gitStateOf } from '../../system/files/git-state.ts'
import { Git } from '../../system/processes/git.ts'
import { type Finished, gitAsUser } from '../../system/processes/user-git.ts'
import type { Checkout } from './checkout.ts'
import { failure, requireBranch } from './failure.ts'

const NOT_COMMITTED = 'Nothing was committed.'

/** Commits the chosen files as they are on disk. Whatever else is staged stays staged. */
export async function commit(checkout: Checkout, { message, files }: NewCommit): Promise<Commit> {
  const { dir } = checkout
  const { busy } = await gitStateOf(dir)
  if (busy) throw new Problem('conflict', `${NOT_COMMITTED} ${busy}`)
  const branch = requireBranch(checkout)
  if (message.trim() === '') throw new Problem('invalid', 'A commit needs a message. Write one.')
  const paths = files ? chosenPaths(checkout, files) : ownPaths(checkout)
  const fresh = paths.filter((path) => checkout.untracked.has(path))

  const added = await onPaths(dir, ['add', '--intent-to-add'], fresh)
  if (!added.ok) throw failure(NOT_COMMITTED, added)
  // Without `--cleanup`, the configuration could drop lines that begin with `#`.
  const flags = ['--only', '--quiet', '--cleanup=whitespace', `--message=${message}`]
  try {
    const made = await onPaths(dir, ['commit', ...flags], paths)
    if (!made.ok) throw failure(NOT_COMMITTED, made, 'Git or one of its hooks refused:')
  } catch (error) {
    await onPaths(dir, ['rm', '--cached', '--quiet', '--ignore-unmatch'], fresh)
    throw error
  }
  return { ...(await lastCommit(new Git(dir))), branch }
}

function ownPaths({ files }: Checkout): string[] {
  const own = files.filter(({ earlier }) => !earlier).map(({ path }) => path)
  if (own.length > 0) return own
  if (files.length === 0) throw new Problem('conflict', 'There is nothing to commit.')
  const names = listNames(files.map(({ path }) => path))
  const cause = `Only work from before this topic is uncommitted: ${names}.`
  throw new Problem('conflict', `${cause} To commit those files, name them.`)
}

/** A device's names only pick among the uncommitted files, so they cannot lead anywhere else. */
function chosenPaths({ files }: Checkout, names: readonly string[]): string[] {
  if (names.length === 0) throw new Problem('invalid', 'No file is chosen. Choose one or more.')
  const paths = files.map(({ path }) => path)
  const chosen = names.flatMap((name) => {
    const found = paths.filter((path) => name === '.' || `${path}/`.startsWith(`${name}/`))
    if (found.length > 0) return found
    throw new Problem('notFound', `${NOT_COMMITTED} ${name} has no uncommitted changes.`)
  })
  return [...new Set(chosen)]
}

/** The paths go in a file, since a command line has room for only so many. */
async function onPaths(dir: string, args: string[], paths: readonly string[]): Promise<Finished> {
  if (paths.length === 0) return { ok: true, stdout: '', stderr: '' }
  const scratch = await mkdtemp(join(tmpdir(), 'pharo-relay-git-'))
  try {
    const list = join(scratch, 'paths')
    await writeFile(list, paths.map((path) => `:(literal)${path}\0`).join(''))
    return await gitAsUser(dir, [...args, `--pathspec-from-file=${list}`, '--pathspec-file-nul'])
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

/** Read back, since a hook may have changed the message or the files. */
async function lastCommit(git: Git): Promise<Omit<Commit, 'branch'>> {
  const flags = ['-r', '-z', '--root', '--name-only', '--format=%H%x00%s', '--always']
  const [commit = '', subject = '', ...files] = await git.fields(
    'diff-tree',
    ...flags,
    'HEAD',
    '--',
  )
  return { commit, subject: excerpt(subject, 200), changed: files.length }
}
