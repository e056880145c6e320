// Lists what the history holds, and brings an entry back to the side that it was taken from.

import { type ChangeAuthor, isForeign } from '../../../shared/features/sync/schema.ts'
import type { HistoryItem, HistoryLine } from '../../../shared/features/undo/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { decodeText } from '../../../shared/support/encoding.ts'
import { headOf, listNames } from '../../../shared/support/text.ts'
import { isBinary } from '../review/index.ts'
import type { HistoryEntry, OverwriteHistory } from '../sync/index.ts'
import { classOfKey, snapshotOf, textOfExcerpt } from '../sync/index.ts'
import { pathFrom } from './folder-state.ts'
import {
  type Edit,
  type PackageSides,
  readPackages,
  rewritePackages,
  SIDES,
  type Target,
} from './rewrite.ts'
import { type FileWrite, isSameFile, readWorkingFile, writeWorkingFiles } from './working-file.ts'

const ITEMS_LISTED = 20
const TEXTS_SHOWN = 200
const TEXT_CHARS = 32 * 1024

export async function findEntry(history: OverwriteHistory, id: string): Promise<HistoryEntry> {
  const entry = await history.read(id)
  if (entry) return entry
  const remedy = '`pharo-relay sync history` lists those that it has.'
  throw new Problem('notFound', `The history has no entry ${id}. ${remedy}`)
}

export function lineOf(dir: string, entry: HistoryEntry, most = ITEMS_LISTED): HistoryLine {
  const { id, at, cause, by, definitions, files } = entry
  const items: HistoryItem[] = [
    ...definitions.map(({ side, key, package: home, author }) => {
      return { side, name: key, package: home, author }
    }),
    ...files.map(({ path }) => ({ side: 'files' as const, name: pathFrom(dir, path) })),
  ]
  return { id, at, cause, by, count: items.length, items: items.slice(0, most) }
}

/** The entry's line, with the text of each item that has one. */
export async function withTexts(
  dir: string,
  entry: HistoryEntry,
  history: OverwriteHistory,
): Promise<HistoryLine> {
  const line = lineOf(dir, entry, TEXTS_SHOWN)
  const texts: (string | undefined)[] = entry.definitions.map(({ excerpt }) =>
    textOfExcerpt(excerpt).replace(/\r\n?/g, '\n'),
  )
  for (const { version } of entry.files.slice(0, TEXTS_SHOWN)) {
    const bytes = await history.copies.get(version.id)
    texts.push(isBinary(bytes) ? undefined : decodeText(bytes))
  }
  const items = line.items.map((item, index) => {
    const text = texts[index]
    return { ...item, text: text && headOf(text, TEXT_CHARS) }
  })
  return { ...line, items }
}

/** The part of an entry that has these names. */
export function narrow(dir: string, entry: HistoryEntry, names: readonly string[]): HistoryEntry {
  const all = new Set(lineOf(dir, entry, Number.POSITIVE_INFINITY).items.map(({ name }) => name))
  const strangers = names.filter((name) => !all.has(name))
  if (strangers.length > 0) {
    throw new Problem('notFound', `Entry ${entry.id} does not hold ${listNames(strangers)}.`)
  }
  return {
    ...entry,
    definitions: entry.definitions.filter(({ key }) => names.includes(key)),
    files: entry.files.filter(({ path }) => names.includes(pathFrom(dir, path))),
  }
}

/** Another folder's work stays that folder's, so that no export here can take it unasked. */
export function restorerOf({ definitions }: HistoryEntry, srcDir: string): ChangeAuthor {
  return definitions.find((each) => isForeign(each, srcDir))?.author ?? { kind: 'human' }
}

/** Resolves once it has read back what it wrote. */
export async function restoreEntry(target: Target, entry: HistoryEntry): Promise<void> {
  const { dir, history, reason } = target
  const names = [...new Set(entry.definitions.map((each) => each.package))]
  const plan = (sides: PackageSides): Edit[] => editsFor(entry, sides)
  await writeWorkingFiles(dir, await fileWrites(target, entry), history, reason)
  const refusals = await rewritePackages(target, names, plan)
  const remaining = [
    ...(await readPackages(target, names)).flatMap(plan).flatMap(({ keys }) => keys),
    ...(await fileWrites(target, entry)).map(({ path }) => path),
  ]
  if (remaining.length === 0) return
  const remedy = `\`pharo-relay sync history TOPIC ${entry.id}\` shows the text.`
  throw new Problem(
    'failed',
    [`${listNames(remaining)} did not come back.`, ...refusals.slice(0, 1), remedy].join(' '),
  )
}

async function fileWrites({ dir, history }: Target, { files }: HistoryEntry): Promise<FileWrite[]> {
  const writes: FileWrite[] = []
  for (const { path: absolute, version } of files) {
    const path = pathFrom(dir, absolute)
    const from = await readWorkingFile(dir, path)
    if (isSameFile(from, version)) continue
    writes.push({ path, from, to: { ...version, bytes: await history.copies.get(version.id) } })
  }
  return writes
}

function editsFor({ definitions }: HistoryEntry, sides: PackageSides): Edit[] {
  return SIDES.flatMap((to) => {
    const now = sides[to]
    const saved = definitions.filter((each) => each.package === sides.name && each.side === to)
    const source = snapshotOf(saved.map(({ excerpt }) => excerpt))
    const keys = saved.flatMap(({ key }) =>
      now?.versionOf(key) === source.versionOf(key) ? [] : key,
    )
    // A method cannot come back without its class.
    const classes = keys
      .map(classOfKey)
      .filter((key) => source.definitions.has(key) && !now?.definitions.has(key))
    return keys.length > 0 ? [{ to, source, keys: [...new Set([...classes, ...keys])] }] : []
  })
}
