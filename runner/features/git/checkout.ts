import type { GitStatus, UncommittedFile } from '../../../shared/features/git/schema.ts'
import { findGitDir } from '../../system/files/git-state.ts'
import { Git } from '../../system/processes/git.ts'

/** A directory's place in its repository. `files` is complete here. */
export interface Checkout extends GitStatus {
  readonly dir: string
  /** The paths among `files` that git does not know yet. */
  readonly untracked: ReadonlySet<string>
  readonly remoteUrl: string | undefined
  /** The user pulls from one remote and pushes to another. */
  readonly hasPushRemote: boolean
}

type Config = ReadonlyMap<string, string>

const HEADS = 'refs/heads/'
const REMOTES = 'refs/remotes/'

/**
 * Undefined where git has no record of what is in `dir`. `base` is the branch that the work was
 * started from, if that is known. This writes nothing, and runs nothing that the repository names.
 */
export async function readCheckout(dir: string, base?: string): Promise<Checkout | undefined> {
  if (!(await findGitDir(dir))) return undefined
  const git = await Git.inert(dir)
  const [prefix, commit, head, config, refs] = await Promise.all([
    git.line('rev-parse', '--show-prefix'),
    git.head(),
    git.line('branch', '--show-current'),
    readConfig(git),
    readRefs(git),
  ])
  // A topic's folder may merely lie within a repository, untracked or ignored.
  if (prefix && !(commit && (await git.line('ls-tree', commit)))) return undefined

  const branch = head || undefined
  const pushRemote = config.get(`branch.${branch}.pushremote`) ?? config.get('remote.pushdefault')
  const remote = chooseRemote(config, [pushRemote, config.get(`branch.${branch}.remote`), 'origin'])
  const baseName = base ? withoutRemote(base, remote, refs) : defaultBranch(remote, refs)
  const against = [
    remote && branch && `${REMOTES}${remote}/${branch}`,
    base && `${HEADS}${base}`,
    refs.get(`${HEADS}${branch}`)?.upstream,
    remote && baseName && `${REMOTES}${remote}/${baseName}`,
    baseName && `${HEADS}${baseName}`,
  ].find((ref) => commit && ref && ref !== `${HEADS}${branch}` && refs.has(ref))
  const [distance, changes] = await Promise.all([
    against ? distanceFrom(git, against) : { ahead: 0, behind: 0 },
    readChanges(git, prefix),
  ])
  return {
    dir,
    branch,
    commit,
    against: against?.replace(/^refs\/(heads|remotes)\//, ''),
    ...distance,
    ...changes,
    changed: changes.files.length,
    base: baseName,
    remote,
    remoteUrl: config.get(`remote.${remote}.url`),
    hasPushRemote: pushRemote !== undefined,
  }
}

async function readConfig(git: Git): Promise<Config> {
  const entries = await git.fields('config', '--list', '-z')
  return new Map(entries.map((entry) => entry.split('\n', 2) as [string, string]))
}

type Refs = ReadonlyMap<string, { target?: string; upstream?: string }>

async function readRefs(git: Git): Promise<Refs> {
  const format = '--format=%(refname) %(symref) %(upstream)'
  const lines = (await git.line('for-each-ref', format, HEADS, REMOTES)).split('\n')
  const rows = lines.map((line) => line.split(' '))
  return new Map(rows.map(([name = '', target, upstream]) => [name, { target, upstream }]))
}

/** The first of `wanted` that exists, or else the only remote. */
function chooseRemote(config: Config, wanted: (string | undefined)[]): string | undefined {
  const remotes = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? [])
  const found = wanted.find((name) => name !== undefined && remotes.includes(name))
  return found ?? (remotes.length === 1 ? remotes[0] : undefined)
}

/** Only a clone records the remote's default branch, so the usual names stand in for it. */
function defaultBranch(remote: string | undefined, refs: Refs): string | undefined {
  const prefix = `${REMOTES}${remote}/`
  const recorded = refs.get(`${prefix}HEAD`)?.target?.slice(prefix.length)
  return (
    recorded || ['main', 'master'].find((name) => refs.has(prefix + name) || refs.has(HEADS + name))
  )
}

function withoutRemote(base: string, remote: string | undefined, refs: Refs): string {
  const isRemote = base.startsWith(`${remote}/`) && !refs.has(HEADS + base)
  return isRemote ? base.slice(`${remote}/`.length) : base
}

async function distanceFrom(git: Git, ref: string): Promise<{ ahead: number; behind: number }> {
  const counts = await git.line('rev-list', '--left-right', '--count', `HEAD...${ref}`, '--')
  const [ahead = 0, behind = 0] = counts.split('\t').map(Number)
  return { ahead, behind }
}

async function readChanges(
  git: Git,
  prefix: string,
): Promise<Pick<Checkout, 'files' | 'untracked'>> {
  const flags = ['--untracked-files=all', '--no-renames', '--ignore-submodules=dirty']
  const files = new Map<string, UncommittedFile>()
  const untracked = new Set<string>()
  for (const entry of await git.fields('status', '--porcelain', '-z', ...flags, '--', '.')) {
    const code = entry.slice(0, 2)
    const path = entry.slice(3 + prefix.length)
    // A folder is a repository of its own, such as a topic's worktree. `AD` was added, then deleted.
    if (path.endsWith('/') || code === 'AD') continue
    if (code === '??') untracked.add(path)
    const change = code.includes('D') ? 'removed' : /[A?]/.test(code) ? 'added' : 'changed'
    files.set(path, { path, change })
  }
  const sorted = [...files.values()].sort((one, other) => one.path.localeCompare(other.path, 'en'))
  return { files: sorted, untracked }
}
