import { existsSync, lstatSync } from 'node:fs'
import { readdir, writeFile } from 'node:fs/promises'
import { basename, join, relative, resolve, sep } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { listNames } from '../../../shared/support/text.ts'
import { unlessMissing } from '../../system/files/errors.ts'
import { findGitDir, gitStateOf } from '../../system/files/git-state.ts'
import { removeFile } from '../../system/files/private.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'
import { Git } from '../../system/processes/git.ts'
import { type Directories, folderName, isInside, resolveLinks } from '../../topics/directories.ts'
import { type BranchChoice, worktreeSourceOf } from './source.ts'

const NAMED = 5

const Made = z.object({
  name: z.string(),
  path: z.string(),
  branch: z.string(),
  /** The branch that it started from. 0.1.0 kept none, and a detached HEAD has none. */
  base: z.optional(z.string()),
  repository: z.string(),
  /** Where the topic came from, which may be a folder within the repository. */
  origin: z.string(),
  /** The root has moved since git last knew where the worktree is. */
  moved: z.optional(z.boolean()),
})
export type Made = z.infer<typeof Made>

const RECORDS = 'worktrees'

/** Marks the worktrees for relinking at the next start, since their files may not be there yet. */
export async function markMoved(dataDir: string): Promise<void> {
  const folder = join(dataDir, RECORDS)
  for (const name of (await unlessMissing(folder, readdir(folder))) ?? []) {
    const made = await readStored(join(folder, name), Made).catch(() => undefined)
    if (made) await writeStored(join(folder, name), { ...made, moved: true })
  }
}

/** The worktrees that this runner made. It removes no others. */
export class Worktrees {
  readonly #parent: string
  readonly #records: string
  readonly #directories: Directories

  constructor({ root, dataDir }: { root: string; dataDir: string }, directories: Directories) {
    this.#parent = resolve(root, '_worktrees')
    this.#records = join(dataDir, RECORDS)
    this.#directories = directories
  }

  /** The worktree that `dir` lies in. */
  async around(dir: string): Promise<Made | undefined> {
    const parent = await resolveLinks(this.#parent)
    const [name] = isInside(parent, dir) ? relative(parent, dir).split(sep) : []
    return name ? readStored(this.#record(name), Made) : undefined
  }

  /** Makes a worktree of the repository of `dir`, and returns the path of `dir` within it. */
  async add(
    topic: { id: string; title: string },
    dir: string,
    choice: BranchChoice = {},
  ): Promise<string> {
    const { top, commit, base } = await worktreeSourceOf(dir, this.#directories, choice)
    const git = new Git(dir)
    const place = await this.#freePlace(git, topic, choice.branch)
    const { repository, origin } = (await this.around(dir)) ?? { repository: top, origin: dir }
    await git.bytes('worktree', 'add', '-b', place.branch, place.path, commit)
    await writeStored(this.#record(place.name), { ...place, base, repository, origin })
    return join(place.path, relative(top, dir))
  }

  /**
   * Links a moved worktree and its repository again, once both are in place. `git worktree repair`
   * would follow the old links, and so rewrite the originals of a root that was copied.
   */
  async relink(dir: string): Promise<void> {
    const made = await this.around(dir)
    if (!made?.moved) return
    const link = join(made.path, '.git')
    if (!existsSync(made.repository) || !lstatSync(link, { throwIfNoEntry: false })?.isFile())
      return
    const git = new Git(made.repository)
    const common = await git.line('rev-parse', '--path-format=absolute', '--git-common-dir')
    const entry = join(common, 'worktrees', basename((await findGitDir(made.path)) ?? made.name))
    if (!lstatSync(join(entry, 'gitdir'), { throwIfNoEntry: false })?.isFile()) return
    await writeFile(join(entry, 'gitdir'), `${link}\n`)
    await writeFile(link, `gitdir: ${entry}\n`)
    await writeStored(this.#record(made.name), { ...made, moved: undefined })
  }

  /** Keeps the branch. Refuses if anything would be lost. */
  async remove({ name, path, repository }: Made): Promise<void> {
    const isWhole = existsSync(join(path, '.git'))
    const unsaved = isWhole && (await unsavedWork(path))
    if (unsaved) throw new Problem('conflict', `The worktree ${path} is kept. ${unsaved}`)
    const removal = new Git(repository).bytes('worktree', 'remove', path)
    // Without its .git it is no longer a worktree, so its files are left alone.
    await (isWhole ? removal : removal.catch(() => {}))
    await removeFile(this.#record(name))
  }

  /** Branches outlive their worktrees, so a topic's second one needs another name. */
  async #freePlace(
    git: Git,
    topic: { id: string; title: string },
    named: string | undefined,
  ): Promise<Pick<Made, 'name' | 'path' | 'branch'>> {
    for (let attempt = 1; ; attempt++) {
      const name = folderName(topic.title, topic.id) + (attempt > 1 ? `-${attempt}` : '')
      const path = await this.#directories.choose(topic, join(this.#parent, name))
      const branch = `pharo-relay/${name}`
      const isTaken = existsSync(path) || (await git.line('for-each-ref', `refs/heads/${branch}`))
      if (!isTaken) return { name, path, branch: named ?? branch }
    }
  }

  #record(name: string): string {
    return join(this.#records, `${name}.json`)
  }
}

/** What removing the worktree at `path` would lose, with the remedy. Undefined if nothing. */
async function unsavedWork(path: string): Promise<string | undefined> {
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
  const paths = entries.map((entry) => entry.slice(statusChars))
  return listNames(paths, NAMED)
}
