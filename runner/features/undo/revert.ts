// Puts back all that a `Work` lists, or none of it. An undo reverts a turn, and a redo reverts that.
import { readdir } from 'node:fs/promises'
import { dirname, join, posix } from 'node:path'
import { isForeign } from '../../../shared/features/sync/schema.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { listNames } from '../../../shared/support/text.ts'
import type { Copies } from '../../system/files/copies.ts'
import { gitStateOf } from '../../system/files/git-state.ts'
import {
  copyDefinitions,
  type Excerpt,
  excerptOf,
  otherSide,
  type Side,
  snapshotOf,
} from '../sync/index.ts'
import { isFolderMarker, needsMarkers, packageOf } from './class-files.ts'
import { idOf, unlessPaused } from './image-state.ts'
import {
  type Edit,
  type PackageSides,
  readPackages,
  rewritePackages,
  SIDES,
  type Target,
} from './rewrite.ts'
import type { DefinitionChange, Work } from './turn-records.ts'
import { type FileWrite, isSameFile, readWorkingFile, writeWorkingFiles } from './working-file.ts'

export interface RevertTarget extends Target {
  readonly copies: Copies
}

/** Resolves once both sides have been read back, with the work that would take this back. */
export async function revert(target: RevertTarget, work: Work): Promise<Work> {
  const { busy } = await gitStateOf(target.dir)
  if (busy) throw new Problem('conflict', `${busy} Nothing was changed.`)
  const inverse: Work = { ...work, definitions: [], files: [], beyondUndo: [], imageUnread: false }
  try {
    await carryOut(target, work, inverse)
    return inverse
  } catch (error) {
    const code = error instanceof Problem ? error.code : 'failed'
    const cause = messageOf(error).replace(/ Nothing was changed\.$/, '')
    const outcome = await carryOut(target, inverse, { ...inverse }).then(
      () => 'Nothing was changed.',
      () => 'Some of it may have been changed. `pharo-relay sync history` has what was replaced.',
    )
    throw new Problem(code, `${cause} ${outcome}`, { cause: error })
  }
}

/** Fills `inverse` before each change that it makes, so that a failure can be rolled back. */
async function carryOut(target: RevertTarget, work: Work, inverse: Work): Promise<void> {
  const { dir, history, reason, copies } = target
  const names = [...new Set(work.definitions.map((change) => change.package))]
  const writes = await fileWrites(target, work)
  const definitionsIn = new Map(work.files.map((file) => [file.path, file.definitions]))
  const invalid = writes.filter(
    ({ path }) => packageOf(dir, work.srcDir, path) && definitionsIn.get(path)?.length === 0,
  )
  const wholeOnly = new Set(invalid.map(({ path }) => join(dir, path)))
  const plan = (sides: PackageSides): Edit[] => editsFor(work, sides, wholeOnly)
  // A file that the turn left invalid hides the definitions, until that file is put back.
  const preview = await unlessPaused(readPackages(target, names))
  for (const sides of preview ?? []) {
    for (const { to, source, keys } of plan(sides)) {
      copyDefinitions(sides.name, sides[to] ?? sides.files, source, keys)
    }
  }
  for (const { from } of writes) if (from?.bytes) await copies.put(from.bytes, { flush: true })
  inverse.definitions = preview?.flatMap((sides) => invert(work, sides, plan(sides))) ?? []
  inverse.files = writes.map(({ path, from, to }) => ({
    path,
    before: from && { id: from.id, kind: from.kind },
    after: to && { id: to.id, kind: to.kind },
    definitions: (preview && definitionsIn.get(path)) ?? [],
  }))

  // Whole files go first, since they keep every byte, and the definitions that remain follow. But
  // a file that is about to become invalid again would stop the sync, so it goes last.
  const last = preview ? invalid : []
  const first = writes.filter((write) => !last.includes(write))
  await writeWorkingFiles(dir, first, history, reason)
  const [refusal = ''] = await rewritePackages(target, names, (sides) => {
    const edits = plan(sides)
    if (!preview) inverse.definitions = [...inverse.definitions, ...invert(work, sides, edits)]
    restoreAgreement(work, sides, edits)
    return edits
  })

  const packages = await readPackages(target, names)
  await writeWorkingFiles(dir, last, history, reason)
  const remaining = [
    ...packages.flatMap(plan).flatMap(({ to, keys }) => keys.map((key) => `${key} in the ${to}`)),
    ...(await fileWrites(target, work)).map(({ path }) => path),
  ]
  if (remaining.length > 0)
    throw new Problem('failed', `${listNames(remaining)} did not go back. ${refusal}`.trim())
}

async function fileWrites({ dir, copies }: RevertTarget, work: Work): Promise<FileWrite[]> {
  const writes: FileWrite[] = []
  const changedSince: string[] = []
  for (const { path, before, after, definitions } of work.files) {
    const from = await readWorkingFile(dir, path)
    if (isSameFile(from, before)) continue
    if (isSameFile(from, after)) {
      writes.push({ path, from, to: before && { ...before, bytes: await copies.get(before.id) } })
    } else if (definitions.length === 0) changedSince.push(path)
  }
  if (changedSince.length > 0) refuse(changedSince)
  const removed = new Set(writes.filter(({ to }) => !to).map(({ path }) => path))
  // A package that someone else has added classes to must stay a package.
  for (const path of [...removed].filter(isFolderMarker)) {
    const names = await readdir(join(dir, dirname(path)), { recursive: true })
    const paths = names.map((name) => posix.join(posix.dirname(path), name.replaceAll('\\', '/')))
    const isInUse = (each: string): boolean => needsMarkers(each) && !removed.has(each)
    if (paths.some(isInUse)) removed.delete(path)
  }
  return writes.filter(({ path, to }) => to || removed.has(path))
}

/** `wholeOnly` are the paths of class files that are put back whole, and never edited. */
function editsFor(work: Work, sides: PackageSides, wholeOnly: ReadonlySet<string>): Edit[] {
  const changes = changesIn(work, sides)
  return SIDES.flatMap((to) => {
    const now = sides[to]
    if (!now) return []
    const source = snapshotOf(changes.map((change) => targetOf(change, to)))
    const differing = changes.filter(({ key }) => {
      const located = now.definitions.get(key) ?? source.definitions.get(key)
      const path = located && join(work.srcDir, now.pathOf(located, sides.name))
      if (to === 'files' && path && wholeOnly.has(path)) return false
      const author = to === 'image' ? sides.pair?.authorOf(key) : undefined
      return now.versionOf(key) !== source.versionOf(key) && !isForeign({ author }, work.srcDir)
    })
    // A conflict may since have been decided for what the other side had before the turn.
    const opposite = snapshotOf(changes.map((change) => targetOf(change, otherSide(to))))
    const changedSince = differing.filter(
      ({ key, before, own, others }) =>
        before[to] !== undefined &&
        ![...own, ...others, opposite.versionOf(key)].includes(now.versionOf(key)),
    )
    if (changedSince.length > 0) refuse(changedSince.map(({ key }) => key))
    const keys = differing.flatMap(({ key, own }) => (own.includes(now.versionOf(key)) ? key : []))
    return keys.length > 0 ? [{ to, source, keys }] : []
  })
}

/** A side that was not read is taken to have been like the other. */
function targetOf({ before }: DefinitionChange, side: Side): Excerpt | null {
  return before[side] === undefined ? (before[otherSide(side)] ?? null) : before[side]
}

/** Where the sides differ again afterwards, the difference must be of the kind that it was. */
function restoreAgreement(work: Work, sides: PackageSides, edits: readonly Edit[]): void {
  const { pair } = sides
  if (!pair) return
  const outcome = outcomeOf(sides, edits)
  for (const { key, agreed } of changesIn(work, sides)) {
    if (outcome('image', key) === outcome('files', key)) continue
    if (agreed !== undefined) pair.agreement.settle(key, agreed, agreed)
    else if (pair.image.versionOf(key) !== outcome('image', key)) pair.agreement.forget(key)
  }
}

function invert(work: Work, sides: PackageSides, edits: readonly Edit[]): DefinitionChange[] {
  const outcome = outcomeOf(sides, edits)
  const { name, files, image, pair } = sides
  return changesIn(work, sides).flatMap(({ key }) => {
    const moved = SIDES.filter((side) => outcome(side, key) !== sides[side]?.versionOf(key))
    if (moved.length === 0) return []
    return {
      package: name,
      key,
      before: { files: excerptOf(files, key), image: image && excerptOf(image, key) },
      own: moved.flatMap((side) => outcome(side, key) ?? []),
      others: [],
      agreed: pair?.agreement.of(key)?.agreed,
      inImage: moved.includes('image'),
    }
  })
}

/** Gives the version that a side will have once `edits` are made. */
function outcomeOf(
  sides: PackageSides,
  edits: readonly Edit[],
): (side: Side, key: string) => string | undefined {
  const sources = new Map(
    edits.flatMap(({ to, source, keys }) => keys.map((key) => [idOf(to, key), source] as const)),
  )
  return (side, key) => (sources.get(idOf(side, key)) ?? sides[side])?.versionOf(key)
}

function changesIn({ definitions }: Work, { name }: PackageSides): DefinitionChange[] {
  return definitions.filter((change) => change.package === name)
}

function refuse(names: readonly string[]): never {
  const remedy = 'Undo later turns first, or edit by hand.'
  throw new Problem('conflict', `${listNames(names)} changed after that turn. ${remedy}`)
}
