import type { Dirent } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Listing } from '../../../shared/features/lifecycle/schema.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { inNaturalOrder } from '../../../shared/support/text.ts'
import { type Directories, isInside } from '../../topics/directories.ts'

const MOST_FOLDERS = 500
/** The root's own folders, which are no place for a topic. */
const RESERVED = ['topic-template', 'screenshots']

/** The folders in `wanted` that a topic may use. Without it, the root and the allowed directories. */
export async function listDirectories(
  directories: Directories,
  wanted: string | undefined,
): Promise<Listing> {
  const tops = await directories.tops()
  if (!wanted) return { folders: tops.map((path) => ({ name: path, path })), omitted: 0 }
  const dir = await directories.confine(wanted)
  const entries = await readdir(dir, { withFileTypes: true }).catch((cause) => {
    throw new Problem('notFound', `Cannot list ${dir}: ${messageOf(cause)}. Pick another folder.`, {
      cause,
    })
  })
  async function isUsable(entry: Dirent): Promise<boolean> {
    if (entry.name.startsWith('.') || (dir === tops[0] && RESERVED.includes(entry.name)))
      return false
    if (!entry.isSymbolicLink()) return entry.isDirectory()
    const target = directories.confine(join(dir, entry.name)).then((path) => stat(path))
    return target.then(
      () => true,
      () => false,
    )
  }
  const usable = await Promise.all(entries.map(isUsable))
  const names = entries
    .flatMap(({ name }, index) => (usable[index] ? name : []))
    .sort(inNaturalOrder)
  return {
    dir,
    parent: tops.some((top) => top !== dir && isInside(top, dir)) ? dirname(dir) : undefined,
    folders: names.slice(0, MOST_FOLDERS).map((name) => ({ name, path: join(dir, name) })),
    omitted: Math.max(0, names.length - MOST_FOLDERS),
  }
}
