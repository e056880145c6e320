// Gives a file that one side moved the same path in all three trees, so that edits follow it.
import { posix } from 'node:path'
import type { Git } from '../../system/processes/git.ts'
import { readTree, type Tree, type TreeEntry } from './objects.ts'
import type { Versions } from './three-way.ts'

const OTHER = { topic: 'base', base: 'topic' } as const

export async function readAlignedTrees(
  git: Git,
  commits: Versions<string>,
): Promise<Versions<Tree>> {
  const trees = {
    ancestor: await readTree(git, commits.ancestor),
    topic: await readTree(git, commits.topic),
    base: await readTree(git, commits.base),
  }
  for (const side of ['topic', 'base'] as const) {
    const other = trees[OTHER[side]]
    for (const [from, to] of await findMoves(
      git,
      commits.ancestor,
      commits[side],
      trees.ancestor,
      trees[side],
    )) {
      if (!other.has(from) || other.has(to)) continue
      move(trees.ancestor, from, to)
      move(other, from, to)
    }
  }
  return trees
}

/** Git pairs files by likeness, and Smalltalk's are too alike for that. A class is known by name. */
async function findMoves(
  git: Git,
  older: string,
  newer: string,
  before: Tree,
  after: Tree,
): Promise<[from: string, to: string][]> {
  const flags = ['-r', '-z', '-M', '--name-status', '--diff-filter=R']
  const listed = (await git.bytes('diff-tree', ...flags, older, newer)).toString('latin1')
  const renames = [...listed.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)]
    .map(([, from = '', to = '']): [string, string] => [from, to])
    .filter(([from]) => !/\.st$|\.package\//.test(from))

  const arrived = classesOnlyIn(after, before)
  const classes = classesOnlyIn(before, after).flatMap((from): [string, string][] => {
    const [to, twin] = arrived.filter((path) => posix.basename(path) === posix.basename(from))
    return to && !twin ? [[from, to]] : []
  })
  return [...renames, ...classes]
}

function classesOnlyIn(tree: Tree, other: Tree): string[] {
  return [...tree.keys()].filter((path) => /\.(class|trait)\.st$/.test(path) && !other.has(path))
}

function move(tree: Map<string, TreeEntry>, from: string, to: string): void {
  const entry = tree.get(from)
  if (entry) tree.set(to, entry)
  tree.delete(from)
}
