// Sorts all that changed between a turn's start and its end into the turn's own work, the work of
// others, and what could be either.

import { basename, dirname, join } from 'node:path'
import { type ChangeAuthor, nameOfAuthor } from '../../../shared/features/sync/schema.ts'
import type { CallOutput } from '../../agents/types.ts'
import { splitFileTreePath } from '../../image/library/filetree-folder.ts'
import { isInside } from '../../topics/directories.ts'
import { diffContents, type FileContents, MAX_SHOWN_BYTES, TOO_LARGE } from '../review/index.ts'
import {
  classOfKey,
  definitionsDiffOf,
  differingKeys,
  type Excerpt,
  excerptOf,
  Snapshot,
  snapshotOf,
  type Version,
} from '../sync/index.ts'
import { type ClassFile, isFolderMarker, packageOf, type Span, spanOf } from './class-files.ts'
import type { TouchedFile } from './folder-state.ts'
import { type ImageSnapshot, idOf } from './image-state.ts'
import type { DefinitionChange, FileChange, TurnStart, Work } from './turn-records.ts'
import { isKnown, isTopic, type TurnTracker } from './turn-tracker.ts'
import { MAX_COPY_MIB, type WorkingFile } from './working-file.ts'

/** A card has room for this many diffs. */
const MOST_DIFFS = 200
const DOUBT_CHARS = 4_000
const NOTHING = new Snapshot()

export interface Evidence {
  readonly topicId: string
  readonly start: TurnStart
  /** The source folder at the turn's end. */
  readonly srcDir: string
  readonly files: readonly ClassFile[]
  /** The files at the start, for each package that changed in the image and has no pair. */
  readonly unreadPackages: ReadonlyMap<string, Snapshot | undefined>
  /** Absent unless the same launch of the image was read at the start and at the end. */
  readonly image?: { readonly before: ReadonlyMap<string, Snapshot>; readonly after: ImageSnapshot }
  readonly imageUnread: boolean
  /** Absent where the runner stopped during the turn. */
  readonly tracker?: TurnTracker | undefined
}

export interface TurnWork {
  readonly work: Work
  /** For the card: the definitions' diffs, and then those of other files. */
  readonly diffs: CallOutput[]
  readonly counts: { readonly definitions: number; readonly files: number }
}

type Owner = 'turn' | 'others' | { readonly doubt: string }

/** The changed class files of one package. */
interface FilesSpan extends Span {
  readonly name: string
  /** Their absolute paths. */
  readonly paths: ReadonlySet<string>
}

interface Found {
  readonly change: DefinitionChange
  diff(): string
}

export function findWork(evidence: Evidence): TurnWork {
  const { start, srcDir, image, imageUnread } = evidence
  const { dir, only } = start.folder
  const spans = readClassFiles(evidence)
  const names = new Set([...spans.keys(), ...(image?.after.packages.keys() ?? [])])
  const found = [...names].sort().flatMap((name) => inPackage(evidence, name, spans.get(name)))
  const definitions = found.map(({ change }) => change)
  const { files, shown, uncopied } = wholeFiles(evidence, spans, definitions)
  const beyondUndo = [...uncopied, ...outsidePackages(evidence, definitions)]
  if (only && definitions.length + files.length > 0) {
    beyondUndo.push({ name: dir, reason: `It has too many files, so only ${only} was followed.` })
  }
  const diffs = [
    ...found.map(({ change, diff }) => ({ path: change.key, diff })),
    ...shown.map((file) => ({ path: file.path, diff: () => fileDiff(file) })),
  ]
  return {
    work: { dir, srcDir, definitions, files, beyondUndo, imageUnread },
    diffs: diffs
      .slice(0, MOST_DIFFS)
      .map(({ path, diff }) => ({ type: 'diff', path, text: diff() })),
    counts: { definitions: found.length, files: shown.length },
  }
}

/** A file that is not valid both before and after is left out, and so is put back whole. */
function readClassFiles({ start, srcDir, files }: Evidence): Map<string, FilesSpan> {
  const byPackage = new Map<string, ClassFile[]>()
  for (const file of files) {
    const name = packageOf(start.folder.dir, srcDir, file.path)
    if (name && spanOf([file])) byPackage.set(name, [...(byPackage.get(name) ?? []), file])
  }
  const spans = new Map<string, FilesSpan>()
  for (const [name, changed] of byPackage) {
    const span = spanOf(changed)
    const paths = new Set(changed.map(({ path }) => join(start.folder.dir, path)))
    if (span) spans.set(name, { ...span, name, paths })
  }
  return spans
}

function inPackage(evidence: Evidence, name: string, files: FilesSpan | undefined): Found[] {
  const image = imageSpan(evidence, name)
  const inFiles = new Set(files ? differingKeys(files.before, files.after) : [])
  const inImage = new Set(image ? differingKeys(image.before, image.after) : [])
  return [...new Set([...inFiles, ...inImage])].sort().flatMap((key) => {
    const changedIn = { files: inFiles.has(key) ? files : undefined, image: inImage.has(key) }
    return definitionChange(evidence, name, key, changedIn) ?? []
  })
}

/** Undefined also for a package that was in the image at the start, but was not the topic's. */
function imageSpan({ start, image }: Evidence, name: string): Span | undefined {
  const after = image?.after.packages.get(name)
  const before =
    image?.before.get(name) ?? (start.image?.names.includes(name) ? undefined : NOTHING)
  return before && after && { before, after }
}

function definitionChange(
  evidence: Evidence,
  name: string,
  key: string,
  changedIn: { files: FilesSpan | undefined; image: boolean },
): Found | undefined {
  const { start, tracker } = evidence
  const id = idOf(name, key)
  const before = startOf(evidence, name, key, changedIn.files)
  const [filesNow, imageNow] = [changedIn.files?.after, evidence.image?.after.packages.get(name)]
  const sides: { owner: Owner; from: Excerpt | null; now: Snapshot }[] = []
  const note = (from: Excerpt | null = null, now: Snapshot, owner: Owner): void => {
    if (versionOf(from, key) !== now.versionOf(key)) sides.push({ owner, from, now })
  }
  if (changedIn.files) {
    note(before.files, changedIn.files.after, ownerInFiles(evidence, id, key, changedIn.files))
  }
  if (imageNow && changedIn.image) {
    const isSynced = filesNow?.versionOf(key) === imageNow.versionOf(key)
    const owner = ownerInImage(evidence, name, key, isSynced ? sides[0]?.owner : undefined)
    note(before.image, imageNow, owner)
  }
  const own = sides.filter(({ owner }) => owner !== 'others')
  const [first] = own
  if (!first) return undefined
  const diff = (): string => definitionsDiffOf(snapshotOf([first.from]), first.now, [key])
  const versionsOf = (some: typeof sides): Version[] => some.map(({ now }) => now.versionOf(key))
  const [reason] = own.flatMap(({ owner }) => (typeof owner === 'object' ? owner.doubt : []))
  const wasExported = tracker?.laterStarts.get(id)?.files !== undefined
  const wasUnloaded = before.files && start.image?.names.includes(name) === false
  const noted = wasUnloaded ? (start.image?.agreed[id] ?? null) : start.image?.agreed[id]
  const change: DefinitionChange = {
    package: name,
    key,
    before,
    own: versionsOf(own),
    others: versionsOf(sides.filter((side) => !own.includes(side))),
    agreed: agreedBefore(before, key, wasExported ? undefined : noted),
    inImage: own.some(({ now }) => now === imageNow) || tracker?.imported.has(id) === true,
    doubt: reason ? { reason, diff: diff().slice(0, DOUBT_CHARS) } : undefined,
  }
  return { change, diff }
}

/** What each side goes back to. */
function startOf(
  evidence: Evidence,
  name: string,
  key: string,
  changedFiles: FilesSpan | undefined,
): DefinitionChange['before'] {
  const { topicId, start, image, tracker } = evidence
  const later = tracker?.laterStarts.get(idOf(name, key))
  const excerptIn = (snapshot: Snapshot | undefined): Excerpt | null | undefined =>
    snapshot && excerptOf(snapshot, key)
  const unchanged =
    image?.after.pairs.find((pair) => pair.name === name)?.files ??
    evidence.unreadPackages.get(name)
  const files =
    later?.files === undefined ? excerptIn(changedFiles?.before ?? unchanged) : later.files
  if (later?.image !== undefined) return { files, image: later.image }
  // Another folder's work is not put back, since it would then pass for this topic's.
  if (start.image?.foreign.includes(idOf(name, key))) return { files }
  const span = imageSpan(evidence, name)
  if (span) return { files, image: excerptIn(span.before) }
  const isOurs = isTopic(authorOf(evidence, key), topicId)
  return { files, image: isOurs ? undefined : excerptIn(image?.after.packages.get(name)) }
}

/** `noted` is null where the sides differed and had never agreed, and absent where they agreed. */
function agreedBefore(
  { files, image }: DefinitionChange['before'],
  key: string,
  noted: Version | null | undefined,
): Version | undefined {
  if (noted !== undefined) return noted ?? undefined
  return files === undefined || image === undefined ? undefined : versionOf(files, key)
}

function ownerInFiles(evidence: Evidence, id: string, key: string, span: FilesSpan): Owner {
  if (evidence.tracker?.exportsWithoutAuthor.has(id)) {
    return { doubt: 'It was exported during the turn, and the image does not say who changed it.' }
  }
  const side = span.after.definitions.has(key) ? span.after : span.before
  const located = side.definitions.get(key)
  const path = join(evidence.srcDir, located ? side.pathOf(located, span.name) : span.name)
  // FileTree keeps a class's comment beside its properties, and it may be all that changed.
  const isComment = side.isFileTree && !span.paths.has(path)
  return ownerOfFile(evidence, isComment ? join(dirname(path), 'README.md') : path)
}

/** A file does not say who wrote it, so this goes by the tools that the agents reported. */
function ownerOfFile({ tracker }: Evidence, path: string): Owner {
  if (!tracker) return { doubt: 'The runner stopped during the turn, so this may be a later edit.' }
  const { edited, overlapping } = tracker.writer
  const near = [...overlapping].filter(({ dir }) => isInside(dir, path))
  const other = near.find((writer) => writer.edited.has(path))
  const [suspect] = other ? [other] : near
  if (edited.has(path) && !other) return 'turn'
  if (other && !edited.has(path)) return 'others'
  if (!suspect) {
    const doubt = 'The agent reported nothing that writes this file, so you may have saved it.'
    return tracker.mayHaveWrittenUnnamed ? 'turn' : { doubt }
  }
  return { doubt: `The topic "${suspect.title}" was at work in the same folder.` }
}

/** `inFiles` is the owner of the same version in the files, if it came there during the turn. */
function ownerInImage(evidence: Evidence, name: string, key: string, inFiles?: Owner): Owner {
  const { topicId, image, tracker } = evidence
  const version = image?.after.packages.get(name)?.versionOf(key)
  // An import carries all of a folder's edits, so the importer need not be their author.
  if (tracker?.imported.get(idOf(name, key)) === version) return inFiles ?? 'turn'
  const author = authorOf(evidence, wentWithClass(evidence, name, key) ? classOfKey(key) : key)
  if (inFiles === 'turn' && author?.kind === 'human') {
    return { doubt: 'You made this very change in the image.' }
  }
  if (inFiles) return inFiles
  if (isKnown(author)) return isTopic(author, topicId) ? 'turn' : 'others'
  return { doubt: `It was changed in the image by ${nameOfAuthor(author ?? { kind: 'unknown' })}.` }
}

/** When a class is removed or moved to another package, Pharo announces nothing of its methods. */
function wentWithClass(evidence: Evidence, name: string, key: string): boolean {
  const { before = NOTHING, after = NOTHING } = imageSpan(evidence, name) ?? {}
  const [had, has] = [before, after].map(({ definitions }) => definitions.has(classOfKey(key)))
  if (had === has) return false
  if (had) return true
  const earlier = [...(evidence.image?.before.values() ?? [])]
  return earlier.some((each) => each.versionOf(key) === after.versionOf(key))
}

function authorOf({ image }: Evidence, key: string): ChangeAuthor | undefined {
  return image?.after.authors.get(key)
}

function wholeFiles(
  evidence: Evidence,
  spans: ReadonlyMap<string, FilesSpan>,
  definitions: readonly DefinitionChange[],
): { files: FileChange[]; shown: TouchedFile[]; uncopied: Work['beyondUndo'] } {
  const { start, srcDir, tracker } = evidence
  const own = new Set(definitions.map((change) => idOf(change.package, change.key)))
  const result: ReturnType<typeof wholeFiles> = { files: [], shown: [], uncopied: [] }
  for (const file of evidence.files) {
    const { path, before, after } = file
    const name = packageOf(start.folder.dir, srcDir, path) ?? ''
    const span = spans.has(name) ? spanOf([file]) : undefined
    const ids = span ? differingKeys(span.before, span.after).map((key) => idOf(name, key)) : []
    const change = { path, before: withoutBytes(before), after: withoutBytes(after) }
    if (ids.length > 0) {
      const isAllOwn = ids.every((id) => own.has(id) && !tracker?.laterStarts.has(id))
      if (isAllOwn) result.files.push({ ...change, definitions: ids })
      continue
    }
    const owner = ownerOfFile(evidence, join(start.folder.dir, path))
    if (owner === 'others' || cameWithExport(evidence, file, definitions)) continue
    result.shown.push(file)
    if ([before, after].some((version) => version && !version.bytes)) {
      const reason = `No copy could be kept. It may be over ${MAX_COPY_MIB} MiB.`
      result.uncopied.push({ name: path, reason })
      continue
    }
    const doubt =
      owner === 'turn'
        ? undefined
        : { reason: owner.doubt, diff: fileDiff(file).slice(0, DOUBT_CHARS) }
    result.files.push({ ...change, definitions: [], doubt })
  }
  return result
}

/** The first export of someone else's package also writes the files that mark its folder. */
function cameWithExport(
  { tracker }: Evidence,
  { path, before }: TouchedFile,
  definitions: readonly DefinitionChange[],
): boolean {
  if (before || !isFolderMarker(path) || !tracker?.laterStarts.size) return false
  const inTonel = basename(path) === 'package.st' ? basename(dirname(path)) : undefined
  const name = splitFileTreePath(path)?.packageName ?? inTonel
  return !definitions.some((change) => name === undefined || change.package === name)
}

/** What the topic changed in packages whose earlier state is not known. */
function outsidePackages(
  evidence: Evidence,
  definitions: readonly DefinitionChange[],
): Work['beyondUndo'] {
  const { topicId, image, tracker } = evidence
  const listed = new Set(definitions.map((change) => idOf(change.package, change.key)))
  return [...(tracker?.touchedPackages ?? [])].flatMap((name) => {
    if (imageSpan(evidence, name)) return []
    const reason = `It is in ${name}, which was not among the topic's packages.`
    return [...(image?.after.packages.get(name)?.definitions.keys() ?? [])]
      .filter((key) => isTopic(authorOf(evidence, key), topicId) && !listed.has(idOf(name, key)))
      .map((key) => ({ name: key, reason }))
  })
}

function fileDiff({ before, after }: TouchedFile): string {
  const contentsOf = (file: WorkingFile | null): FileContents | undefined => {
    if (!file) return undefined
    const { id, bytes } = file
    return bytes && bytes.length <= MAX_SHOWN_BYTES ? { id, bytes } : { id, omitted: TOO_LARGE }
  }
  const { hunks, omitted } =
    before?.id === after?.id
      ? { hunks: undefined, omitted: 'Only its mode changed' }
      : diffContents(contentsOf(before), contentsOf(after))
  const change = !before ? 'Added' : after ? 'Changed' : 'Removed'
  // A line that starts with a backslash is how a diff makes a remark.
  return hunks ?? `\\ ${change}. ${omitted}.\n`
}

function withoutBytes(file: WorkingFile | null): FileChange['before'] {
  return file && { id: file.id, kind: file.kind }
}

function versionOf(excerpt: Excerpt | null, key: string): Version {
  return snapshotOf([excerpt]).versionOf(key)
}
