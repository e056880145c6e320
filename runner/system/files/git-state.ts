import { existsSync } from 'node:fs'
import { readdir, readFile, stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'

export interface GitState {
  /** The checked-out branch, or the commit if HEAD is detached. */
  readonly branch?: string
  /** Why the files cannot be trusted just now, with the remedy. */
  readonly busy?: string
}

const UNDER_WAY: Record<string, string> = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
}

/** Read from git's own files: running git would obey a configuration that an agent can write. */
export async function gitStateOf(dir: string): Promise<GitState> {
  const gitDir = await findGitDir(dir)
  if (!gitDir) return {}
  const names = await readdir(gitDir).catch((): string[] => [])
  const head = await readFile(join(gitDir, 'HEAD'), 'utf8').catch(() => undefined)
  const branch = head?.replace(/^ref: (refs\/heads\/)?/, '').trim()
  const operation = Object.entries(UNDER_WAY).find(([marker]) => names.includes(marker))?.[1]
  if (operation) return { branch, busy: `A git ${operation} is under way. Finish or abort it.` }
  if (!names.includes('index.lock')) return { branch }
  const remedy = `Wait for it, or if no git is running, remove ${join(gitDir, 'index.lock')}.`
  return { branch, busy: `Git is changing the files. ${remedy}` }
}

export async function findGitDir(dir: string): Promise<string | undefined> {
  const path = join(dir, '.git')
  // Most parent folders have no `.git`, and the synchronous check is faster.
  const found = existsSync(path) && (await stat(path).catch(() => undefined))
  if (!found) return dirname(dir) === dir ? undefined : findGitDir(dirname(dir))
  if (found.isDirectory()) return path
  // A linked work tree or a submodule has a file here that says where the folder is.
  const pointer = /^gitdir: (.+)/.exec(await readFile(path, 'utf8').catch(() => ''))?.[1]
  return pointer && resolve(dir, pointer.trim())
}
