// These checks run several times before each prompt reaches its agent. They are synchronous, since
// a trip through the thread pool takes ten times as long as the call.

import { lstatSync, mkdirSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { unwrapped } from '../../shared/support/typed.ts'
import { hasCode } from '../system/files/errors.ts'
import { expandTilde } from '../system/files/tilde.ts'

/** Where topics may work. */
export interface Directories {
  /** The directory for a new topic: `wanted`, or one named after it. Creates nothing. */
  choose(topic: { id: string; title: string }, wanted: string | undefined): Promise<string>
  /** Makes sure that a topic's directory exists and is still allowed. True if it had to be made. */
  prepare(dir: string): Promise<boolean>
  /** The real path of `wanted`, which need not exist. Refused where it is not allowed. */
  confine(wanted: string): Promise<string>
  /** As `confine`, for a directory that a topic is to work in. */
  workplace(wanted: string): Promise<string>
  /** Refuses the real path of a file or folder that is not allowed. */
  admit(path: string): Promise<void>
  /** The real paths of the root, and then of the allowed directories and the projects. */
  tops(): Promise<string[]>
}

/** The real paths of the root, of it and the allowed directories, and of the home. */
interface Bounds {
  readonly realRoot: string
  readonly allowed: readonly string[]
  readonly secret: string | undefined
}

const MAX_NAME_CHARS = 40

/** A folder named like one of the root's own files, or its temporary copy, would stop every topic. */
const ROOT_FILE = /^(ab-settings|mcp)\.json(\.lock)?($|[\\/])/i

/**
 * `home` holds the keys, so it is kept out even where it lies within an allowed directory.
 * `projects` gives the real paths of more allowed directories, which may change at any time.
 */
export function confinedDirectories(
  root: string,
  allowDirs: readonly string[],
  home?: string,
  projects: () => Promise<string[]> = async () => [],
): Directories {
  /** Links may change at any time, so each check resolves these afresh. */
  async function bounds(): Promise<Bounds> {
    const real = (path: string): Promise<string> => resolveLinks(resolve(path))
    const realRoot = await real(root)
    const allowed = [realRoot, ...(await Promise.all(allowDirs.map(real)))]
    return { realRoot, allowed, secret: home && (await real(home)) }
  }

  async function admit(path: string, { allowed, secret }: Bounds): Promise<void> {
    const around = allowed.filter((top) => isInside(top, path))
    if (around.length === 0 && !(await projects()).some((top) => isInside(top, path))) {
      const remedy =
        'Pick a place under it, or allow the folder with `pharo-relay project add` or --allow-dir.'
      throw new Problem('forbidden', `${path} is outside the root, ${root}. ${remedy}`)
    }
    if (!secret || !isInside(secret, path)) return
    // A root inside the home is allowed, since the user chose it.
    if (around.some((top) => top !== secret && isInside(secret, top))) return
    throw new Problem('forbidden', `${path} is in the home, which holds the keys. Pick another.`)
  }

  async function confine(wanted: string, within: Bounds): Promise<string> {
    const dir = await resolveLinks(resolve(root, expandTilde(wanted)))
    await admit(dir, within)
    if (statSync(dir, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new Problem('invalid', `${dir} is a file. Pick a directory.`)
    }
    return dir
  }

  async function workplace(wanted: string): Promise<string> {
    const within = await bounds()
    const dir = await confine(wanted, within)
    const { realRoot, secret } = within
    if (secret && isInside(dir, secret)) {
      const cause = `${dir} contains the home, ${secret}, which holds the keys.`
      throw new Problem('forbidden', `${cause} Pick a folder within it.`)
    }
    if (ROOT_FILE.test(relative(realRoot, dir))) {
      throw new Problem('forbidden', `${dir} is the place of the root's settings. Pick another.`)
    }
    return dir
  }

  return {
    admit: async (path) => admit(path, await bounds()),
    confine: async (wanted) => confine(wanted, await bounds()),
    workplace,
    tops: async () => [...new Set([...(await bounds()).allowed, ...(await projects())])],
    choose: ({ id, title }, wanted) => workplace(unwrapped(wanted ?? '') || folderName(title, id)),
    async prepare(dir) {
      const place = await workplace(dir)
      try {
        return mkdirSync(place, { recursive: true }) !== undefined
      } catch (cause) {
        throw new Problem(
          'failed',
          `Cannot make ${dir}: ${messageOf(cause)}. Pick a place where you may write.`,
          { cause },
        )
      }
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
    return realpathSync.native(path)
  } catch (cause) {
    if (!hasCode(cause, 'ENOENT') || dirname(path) === path) {
      throw new Problem(
        'invalid',
        `Cannot use the path ${path}: ${messageOf(cause)}. Pick another.`,
        { cause },
      )
    }
    const here = join(await resolveLinks(dirname(path)), basename(path))
    // A link to something that does not exist yet still decides where a write would land.
    const isLink = lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink()
    return isLink ? resolveLinks(resolve(dirname(here), readlinkSync(here))) : here
  }
}
