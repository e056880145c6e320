import { mkdir, readlink, realpath, stat } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { unwrapped } from '../../shared/support/typed.ts'
import { expandTilde } from '../files/tilde.ts'

/** Where topics may work. */
export interface Directories {
  /** The directory for a new topic: `wanted`, or one named after it. Creates nothing. */
  choose(topic: { id: string; title: string }, wanted: string | undefined): Promise<string>
  /** Makes sure that a topic's directory exists and is still allowed. True if it had to be made. */
  prepare(dir: string): Promise<boolean>
  /** The real path of `wanted`, which need not exist. Refused where it is not allowed. */
  confine(wanted: string): Promise<string>
  /** The real paths of the root and then the allowed directories. */
  tops(): Promise<string[]>
}

const MAX_NAME_CHARS = 40

export function confinedDirectories(root: string, allowDirs: readonly string[]): Directories {
  async function tops(): Promise<string[]> {
    const paths = [root, ...allowDirs].map((each) => resolveLinks(resolve(each)))
    return [...new Set(await Promise.all(paths))]
  }

  async function confine(wanted: string): Promise<string> {
    const [dir, allowed] = await Promise.all([
      resolveLinks(resolve(root, expandTilde(wanted))),
      tops(),
    ])
    if (!allowed.some((parent) => isInside(parent, dir))) {
      const remedy = 'Pick one under it, or start the runner with --allow-dir.'
      throw new Problem('forbidden', `The directory ${dir} is outside the root, ${root}. ${remedy}`)
    }
    if ((await stat(dir).catch(() => undefined))?.isDirectory() === false) {
      throw new Problem('invalid', `${dir} is a file. Pick a directory.`)
    }
    return dir
  }

  return {
    confine,
    tops,
    choose: ({ id, title }, wanted) => confine(unwrapped(wanted ?? '') || folderName(title, id)),
    async prepare(dir) {
      const made = await mkdir(await confine(dir), { recursive: true }).catch((cause) => {
        throw new Problem('failed', `Cannot make ${dir}: ${messageOf(cause)}.`, { cause })
      })
      return made !== undefined
    },
  }
}

/** Safe on every system: with the id after it, not even `CON` names a device on Windows. */
export function folderName(title: string, id: string): string {
  const words = title.normalize().replace(/[^\p{L}\p{N}_]+/gu, '-')
  const name = [...words].slice(0, MAX_NAME_CHARS).join('').replace(/^-|-$/g, '')
  return `${name || 'topic'}-${id.slice(0, 8)}`
}

export function isInside(parent: string, path: string): boolean {
  const way = relative(parent, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

/** Follows symbolic links in as much of an absolute path as exists. */
export async function resolveLinks(path: string): Promise<string> {
  try {
    return await realpath(path)
  } catch (cause) {
    if (Object(cause).code !== 'ENOENT' || dirname(path) === path) {
      throw new Problem('invalid', `Cannot use the path ${path}: ${messageOf(cause)}.`, { cause })
    }
    const here = join(await resolveLinks(dirname(path)), basename(path))
    // A link to something that does not exist yet still decides where a write would land.
    const target = await readlink(here).catch(() => undefined)
    return target === undefined ? here : resolveLinks(resolve(dirname(here), target))
  }
}
