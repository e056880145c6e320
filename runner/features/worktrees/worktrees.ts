import { existsSync, lstatSync } from 'node:fs'
import { readdir, writeFile } from 'node:fs/promises'
import { basename, join, relative, resolve, sep } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { unlessMissing } from '../../system/files/errors.ts'
import { findGitDir } from '../../system/files/git-state.ts'
import { removeFile } from '../../system/files/private.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'
import { Git } from '../../system/processes/git.ts'
import { type Directories, folderName, isInside, resolveLinks } from '../../topics/directories.ts'
import { worktreeSourceOf } from './source.ts'
import { unsavedWork } from './unsaved.ts'

const Made = z.object({
  name: z.string(),
  path: z.string(),
  branch: z.string(),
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

  /** Makes a worktree from the commit that `dir` is on, and returns the path of `dir` within it. */
  async add(topic: { id: string; title: string }, dir: string): Promise<string> {
    const { top, commit } = await worktreeSourceOf(dir, this.#directories)
    const git = new Git(dir)
    const place = await this.#freePlace(git, topic)
    const { repository, origin } = (await this.around(dir)) ?? { repository: top, origin: dir }
    await git.bytes('worktree', 'add', '-b', place.branch, place.path, commit)
    await writeStored(this.#record(place.name), { ...place, repository, origin })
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
  ): Promise<Pick<Made, 'name' | 'path' | 'branch'>> {
    for (let attempt = 1; ; attempt++) {
      const name = folderName(topic.title, topic.id) + (attempt > 1 ? `-${attempt}` : '')
      const path = await this.#directories.choose(topic, join(this.#parent, name))
      const branch = `pharo-relay/${name}`
      const isTaken = existsSync(path) || (await git.line('for-each-ref', `refs/heads/${branch}`))
      if (!isTaken) return { name, path, branch }
    }
  }

  #record(name: string): string {
    return join(this.#records, `${name}.json`)
  }
}
