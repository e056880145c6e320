// Merges the files of two commits: Smalltalk by definition, other text by line.
import { isUtf8 } from 'node:buffer'
import { posix } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { partOf } from '../../../shared/smalltalk/filetree/index.ts'
import type { Git } from '../../system/processes/git.ts'
import type { Conflicts } from './conflicts.ts'
import { mergeFileTreePart } from './filetree.ts'
import {
  isRegularFile,
  mergeLines,
  readContents,
  shownPath,
  type Tree,
  type TreeEntry,
  writeBlob,
} from './objects.ts'
import { allKeys, type Decide, mapVersions, settle, type Versions } from './three-way.ts'
import { mergeTonel } from './tonel.ts'

const IN_FILETREE = /^(?:.*\/)?([^/]+)\.package\/(.+)$/s
const FILETREE_CLASS = /^(.*\.package\/([^/]+)\.(?:class|trait)\/)properties\.(?:json|ston)$/s

/** Files that only make their folder a package or an extension. The first group is that folder. */
const MARKERS = [
  // In FileTree, a file of this name holds a method.
  /^(?!.*\.package\/)(.*\/)package\.st$/s,
  /^(.*\.package\/)(?:\.filetree|properties\.\w+|monticello\.meta\/.+)$/s,
  /^(.*\.extension\/)properties\.\w+$/s,
]

export async function mergeTrees(
  git: Git,
  trees: Versions<Tree>,
  conflicts: Conflicts,
): Promise<Tree> {
  const agreed = await settleRemovedClasses(git, trees, conflicts)
  const merged = new Map<string, TreeEntry>()
  for (const path of allKeys(agreed)) {
    const entries = mapVersions(agreed, (tree) => tree.get(path))
    const side = settle(mapVersions(entries, (entry) => entry && entry.mode + entry.id))
    const shown = shownPath(path)
    const entry = side ? entries[side] : await mergeFile(git, shown, entries, conflicts.at(shown))
    if (entry) merged.set(path, entry)
  }
  restoreMarkers(merged, trees)
  refuseFileAsFolder(merged)
  return merged
}

async function mergeFile(
  git: Git,
  path: string,
  entries: Versions<TreeEntry | undefined>,
  decide: Decide,
): Promise<TreeEntry | undefined> {
  const contents = await readContents(git, entries)
  const { topic, base } = entries
  const isText =
    Object.values(entries).every((entry) => !entry || isRegularFile(entry)) &&
    Object.values(contents).every((bytes) => !bytes?.includes(0))
  if (!isText) return entries[decide(undefined, contents)]

  const modes = mapVersions(entries, (entry) => entry?.mode)
  const mode = modes[settle(modes) ?? 'topic'] ?? modes.topic ?? modes.base ?? '100644'
  const entryOf = async (data: Buffer | string): Promise<TreeEntry> => ({
    mode,
    id: await writeBlob(git, data),
  })
  const code = mergeSmalltalk(path, contents, decide)
  if (code) return code.text === undefined ? undefined : entryOf(code.text)
  if (!topic || !base) return entries[decide(undefined, contents)]
  // Each save in Monticello rewrites these two, and neither holds a definition.
  if (path.endsWith('.package/monticello.meta/version')) return topic
  if (path.endsWith('.package/monticello.meta/categories.st')) {
    return entryOf(await mergeLines(git, contents, 'union'))
  }
  const favouring = {
    topic: await mergeLines(git, contents, 'ours'),
    base: await mergeLines(git, contents, 'theirs'),
  }
  const isClean = favouring.topic.equals(favouring.base)
  return entryOf(favouring[isClean ? 'topic' : decide(undefined, contents)])
}

function mergeSmalltalk(
  path: string,
  contents: Versions<Buffer | undefined>,
  decide: Decide,
): { text: string | undefined } | undefined {
  if (Object.values(contents).some((bytes) => bytes && !isUtf8(bytes))) return undefined
  const texts = mapVersions(contents, (bytes) => bytes?.toString())
  const [, packageName = '', inPackage = ''] = IN_FILETREE.exec(path) ?? []
  const part = partOf(inPackage)
  if (part) return mergeFileTreePart(part, texts, packageName, decide)
  if (!path.endsWith('.st')) return undefined
  return mergeTonel(texts, posix.basename(posix.dirname(path)), decide)
}

/**
 * A FileTree class that one side removed and the other changed is one conflict, or its new methods
 * would stay without a class. Gives both sides the chosen version of each such folder.
 */
async function settleRemovedClasses(
  git: Git,
  trees: Versions<Tree>,
  conflicts: Conflicts,
): Promise<Versions<Tree>> {
  const agreed = mapVersions(trees, (tree) => new Map(tree))
  for (const path of trees.ancestor.keys()) {
    const [, folder, className] = FILETREE_CLASS.exec(path) ?? []
    if (!folder || !className || trees.topic.has(path) === trees.base.has(path)) continue
    const inFolder = [...allKeys(trees)].filter((each) => each.startsWith(folder)).sort()
    const keeper = trees.topic.has(path) ? 'topic' : 'base'
    const changed = inFolder.filter(
      (each) => trees[keeper].get(each)?.id !== trees.ancestor.get(each)?.id,
    )
    if (changed.length === 0) continue
    const texts = { ancestor: '', topic: '', base: '' }
    for (const each of inFolder) {
      const contents = await readContents(
        git,
        mapVersions(trees, (tree) => tree.get(each)),
      )
      for (const name of ['ancestor', keeper] as const)
        texts[name] += contents[name] ? `${contents[name]}\n` : ''
    }
    const shown = mapVersions(texts, (text) => text || undefined)
    const chosen = trees[conflicts.at(shownPath(folder))(shownPath(className), shown)]
    for (const each of inFolder) {
      const entry = chosen.get(each)
      for (const tree of [agreed.topic, agreed.base]) {
        if (entry) tree.set(each, entry)
        else tree.delete(each)
      }
    }
  }
  return agreed
}

/** One side may empty and remove a package while the other adds to it. Pharo must still find it. */
function restoreMarkers(merged: Map<string, TreeEntry>, { topic, base }: Versions<Tree>): void {
  const folderOf = (path: string): string | undefined =>
    MARKERS.map((marker) => marker.exec(path)?.[1]).find(Boolean)
  const holdsCode = (tree: Tree, folder: string): boolean =>
    [...tree.keys()].some((path) => path.startsWith(folder) && !folderOf(path))
  for (const [path, entry] of [...topic, ...base]) {
    const folder = merged.has(path) ? undefined : folderOf(path)
    if (!folder || !holdsCode(merged, folder)) continue
    if (!holdsCode(topic, folder) || !holdsCode(base, folder)) merged.set(path, entry)
  }
}

/** Git would silently drop one of the two. */
function refuseFileAsFolder(merged: Tree): void {
  for (const path of merged.keys()) {
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
      if (!merged.has(folder)) continue
      const cause = `${shownPath(folder)} is a file on one branch and a folder on the other.`
      throw new Problem('conflict', `${cause} Rename one of them, commit, and merge again.`)
    }
  }
}
