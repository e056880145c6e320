// Reads and writes a repository's objects. No branch, index or working file is touched.
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Git } from '../../system/processes/git.ts'
import { mapVersions, type Versions } from './three-way.ts'

export interface TreeEntry {
  readonly mode: string
  readonly id: string
}

/** Every file of a commit. A path holds git's bytes as Latin-1, since it need not be UTF-8. */
export type Tree = ReadonlyMap<string, TreeEntry>

export function shownPath(path: string): string {
  return Buffer.from(path, 'latin1').toString()
}

export function isRegularFile({ mode }: TreeEntry): boolean {
  return mode.startsWith('100')
}

export async function readTree(git: Git, commit: string): Promise<Map<string, TreeEntry>> {
  const listed = (await git.bytes('ls-tree', '-r', '-z', '--full-tree', commit)).toString('latin1')
  const rows = [...listed.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)]
  return new Map(rows.map(([, mode = '', id = '', path = '']) => [path, { mode, id }]))
}

export function writeTree(git: Git, tree: Tree): Promise<string> {
  return inScratchFolder(async (folder) => {
    const index = join(folder, 'index')
    const rows = [...tree].map(([path, { mode, id }]) => `${mode} ${id}\t${path}\0`)
    const input = Buffer.from(rows.join(''), 'latin1')
    await git.run(['update-index', '-z', '--index-info'], { input, index })
    return (await git.run(['write-tree'], { index })).toString().trim()
  })
}

export async function writeBlob(git: Git, input: Buffer | string): Promise<string> {
  return (await git.run(['hash-object', '-w', '--stdin'], { input })).toString().trim()
}

/** Git's merge by lines. Where both sides changed the same lines, `rule` says which to keep. */
export function mergeLines(
  git: Git,
  contents: Versions<Buffer | undefined>,
  rule: 'ours' | 'theirs' | 'union',
): Promise<Buffer> {
  return inScratchFolder(async (folder) => {
    const order = ['topic', 'ancestor', 'base'] as const
    for (const name of order) await writeFile(join(folder, name), contents[name] ?? '')
    return git.bytes('merge-file', '-p', `--${rule}`, ...order.map((name) => join(folder, name)))
  })
}

/** A submodule's commit is in another repository, so its id stands for it. */
export async function readContents(
  git: Git,
  entries: Versions<TreeEntry | undefined>,
): Promise<Versions<Buffer | undefined>> {
  const reads = mapVersions(entries, async (entry) => {
    if (entry?.mode === '160000') return Buffer.from(`Submodule at ${entry.id}\n`)
    return entry && git.bytes('cat-file', 'blob', entry.id)
  })
  const [ancestor, topic, base] = await Promise.all([reads.ancestor, reads.topic, reads.base])
  return { ancestor, topic, base }
}

async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'pharo-relay-merge-'))
  try {
    return await work(folder)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
