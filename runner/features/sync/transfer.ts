// Carries moves out. What goes to the image is read back before it counts as agreed.
import type { LoadReport, NotLoaded } from '../../../shared/features/sync/load.ts'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { listNames } from '../../../shared/support/text.ts'
import { type Code, classRef, codeOf, tonelOfPackage } from '../../image/code.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import type { LoadOutcome } from '../../image/loader.ts'
import type { Image } from '../../image/types.ts'
import type { Pair } from './compare.ts'
import { copyDefinitions } from './copy-definitions.ts'
import { definitionsDiffOf } from './describe.ts'
import type { OverwriteHistory } from './history.ts'
import { type ImportPlan, type Move, planImports, refuseDuplicates } from './import-plan.ts'
import { hasSameSource } from './load-order.ts'
import { PackageFolder } from './package-folder.ts'
import { readImage } from './pair-reader.ts'
import { ABSENT, filePositionOf, otherSide, Snapshot } from './snapshot.ts'
import { StockLoad } from './stock-load.ts'

type Replacements = Parameters<OverwriteHistory['keep']>[0]

/** The part of the image that an import touches. */
interface Reading {
  readonly packages: ReadonlyMap<string, Snapshot>
  /** Undefined where only the stock routes can be used. */
  readonly codes: ReadonlyMap<string, Code> | undefined
}

/** Checks every move before it makes the first, and notes each in its package's agreement. */
export async function applyMoves(
  image: Image,
  srcDir: string,
  wanted: readonly Move[],
  keep: (overridden: Replacements) => Promise<void>,
): Promise<LoadReport> {
  refuseDuplicates(wanted)
  const moves = wanted.filter(({ keys }) => keys.length > 0)
  const writes = new Map<Move, () => Promise<void>>()
  for (const move of moves.filter(({ to }) => to === 'files')) {
    const { pair, source, keys } = move
    const result = copyDefinitions(pair.name, pair.files, source, keys)
    writes.set(move, await new PackageFolder(srcDir, pair.name).prepare(pair.files.texts, result))
  }
  const imports = moves.filter(({ to }) => to === 'image')
  let report: LoadReport = { notLoaded: [], undeclared: [], warnings: [] }
  if (imports.length > 0) {
    const plan = await planImports(image, wanted, packagesIn(srcDir))
    await keep(await overriddenBy(image, plan))
    report = await runImports(image, imports, plan)
  }
  for (const [move, write] of writes) {
    await write()
    for (const key of move.keys) settle(move, key)
  }
  return report
}

/** The history knows only the moves, which do not show what an override replaces. */
async function overriddenBy(image: Image, { overrides }: ImportPlan): Promise<Replacements> {
  const replacements: Replacements[number][] = []
  for (const name of new Set(overrides.map(({ owner }) => owner))) {
    const keys = overrides.filter(({ owner }) => owner === name).map(({ key }) => key)
    const pair = { name, image: await readImage(image, name) }
    replacements.push({ pair, to: 'image', source: new Snapshot(), keys })
  }
  return replacements
}

async function runImports(
  image: Image,
  imports: readonly Move[],
  load: ImportPlan,
): Promise<LoadReport> {
  const refs = load.steps.map(({ ref }) => ref)
  const slotInitializers = load.steps.flatMap(({ ref, code }) =>
    code && ref.selector === undefined ? slotInitializersOf(ref.className) : [],
  )
  const read = (): Promise<Reading> => readBack(image, imports, [...refs, ...slotInitializers])

  const before = await read()
  refuseEdited(imports.flatMap((move) => editedSinceLook(move, before)))
  const outcome = before.codes
    ? await image.loader.load(load, before.codes)
    : await new StockLoad(image, before.packages).run(load)
  refuseEdited(outcome.stale)
  const after = await read()

  const notLoaded = settleImports(imports, after, outcome)
  // An error that kept nothing from loading is still worth knowing.
  const named = new Set(notLoaded.map(({ name }) => outcome.failures.get(name)))
  const errors = [...outcome.failures.values()].filter((cause) => !named.has(cause))
  const loaded = new Set(load.steps.map(({ key }) => key))
  const generated = slotInitializers.map(formatRef).filter((key) => !loaded.has(key))
  const warnings = [
    ...load.overrides.map(
      ({ key, owner }) =>
        `${key} overrides the method of ${owner}, which the sync's history keeps.`,
    ),
    ...new Set([...outcome.warnings, ...errors]),
    ...imports.flatMap(({ pair }) => settleGenerated(pair, generated, before, after)),
  ]
  // Any method of these packages may have named a class that has gone.
  const removesClass = load.steps.some(({ ref, code }) => !code && ref.selector === undefined)
  const packages = removesClass ? imports.map(({ pair }) => pair.name) : []
  return { notLoaded, undeclared: await image.loader.undeclared(refs, packages), warnings }
}

/** With our package this reads `refs` alone. The stock routes can only read whole packages. */
async function readBack(
  image: Image,
  imports: readonly Move[],
  refs: readonly CodeRef[],
): Promise<Reading> {
  const classes = withSuperclasses(refs, imports).map(classRef)
  const codes = await image.loader.read([...classes, ...refs.filter(({ selector }) => selector)])
  const packages = new Map<string, Snapshot>()
  for (const name of imports.map(({ pair }) => pair.name)) {
    const own = codes && [...codes.values()].filter((code) => code.package === name)
    const part = own && new Snapshot(tonelOfPackage(name, own), `part of the image's ${name}`)
    packages.set(name, part ?? (await readImage(image, name)))
  }
  return { packages, codes }
}

/** A class's version depends on the layout of its superclasses in the same package. */
function withSuperclasses(refs: readonly CodeRef[], imports: readonly Move[]): string[] {
  const snapshots = imports.flatMap(({ pair, source }) => [pair.image, source])
  const names = new Set(refs.map(({ className }) => className))
  for (const name of names) {
    for (const { definitions } of snapshots) {
      const superclass = definitions.get(name)?.definition.properties.superclass
      if (typeof superclass === 'string' && definitions.has(superclass)) names.add(superclass)
    }
  }
  return [...names]
}

function snapshotOf({ packages }: Reading, { name }: Pair): Snapshot {
  return packages.get(name) ?? new Snapshot()
}

function editedSinceLook({ pair, source, keys }: Move, reading: Reading): string[] {
  const now = snapshotOf(reading, pair)
  return keys.filter(
    (key) => ![pair.image.versionOf(key), source.versionOf(key)].includes(now.versionOf(key)),
  )
}

function refuseEdited(keys: readonly string[]): void {
  if (keys.length === 0) return
  const cause = `${listNames([...new Set(keys)])} changed in the image during the sync`
  throw new Problem('conflict', `${cause}, so nothing was imported. Sync again.`)
}

/** Records what each key now is in the image, and lists those that are not what was sent. */
function settleImports(
  imports: readonly Move[],
  after: Reading,
  { edited, failures, failedInitializers }: LoadOutcome,
): NotLoaded[] {
  const notLoaded = new Map<string, NotLoaded>()
  for (const move of imports) {
    const { pair, source, keys } = move
    const now = snapshotOf(after, pair)
    const report = (key: string, cause: string): void => {
      // A definition that failed to move is named where it was going.
      if (notLoaded.has(key) && !source.definitions.has(key)) return
      notLoaded.set(key, { name: key, package: pair.name, ...placeIn(move, key), cause })
    }
    for (const key of keys) {
      const version = now.versionOf(key)
      const thrown = failedInitializers.get(key)
      const failure = failures.get(key) ?? thrown
      if (version === source.versionOf(key)) {
        settle(move, key)
        if (thrown) report(key, `It loaded, but running it failed: ${thrown}`)
      } else if (edited.has(key)) {
        report(key, 'It was edited in the image during the import, and that edit was kept.')
      } else if (!failure && isEditedSinceLoad(move, now, key)) {
        settle(move, key)
      } else {
        // With the image's version as the agreed one, the difference stays that of the files.
        pair.agreement.settle(key, version, pair.image.versionOf(key))
        report(key, failure ?? describeMismatch(move, now, key))
      }
    }
  }
  return [...notLoaded.values()]
}

/** Pharo can refuse a method, or file it elsewhere. Only a person gives it a third source. */
function isEditedSinceLoad({ pair, source }: Move, now: Snapshot, key: string): boolean {
  const [present, ...known] = [now, source, pair.image].map(({ definitions }) => {
    const located = definitions.get(key)
    return located?.definition.selector ? codeOf(located.file, located.definition, '') : undefined
  })
  return present !== undefined && !known.some((code) => hasSameSource(code, present))
}

function describeMismatch({ pair, source }: Move, now: Snapshot, key: string): string {
  if ([ABSENT, pair.image.versionOf(key)].includes(now.versionOf(key))) {
    return `Pharo gave no error, but did not change it in ${pair.name}.`
  }
  const diff = definitionsDiffOf(source, now, [key])
  return `Pharo gave no error, but made something else of it (- file, + image):\n${diff}`
}

/** A removed definition is no longer in the files, so it is given the start of its class's file. */
function placeIn({ pair, source }: Move, key: string): Pick<NotLoaded, 'file' | 'line'> {
  const located = pair.files.definitions.get(key) ?? source.definitions.get(key)
  if (located) return filePositionOf(located)
  const removed = pair.image.definitions.get(key)
  return { file: removed ? pair.files.pathOf(removed, pair.name) : pair.name, line: 1 }
}

/** A special slot, such as a WeakSlot, makes Pharo add a line to these methods. */
function slotInitializersOf(className: string): CodeRef[] {
  return [false, true].map((classSide) => ({ className, classSide, selector: 'initialize' }))
}

/** Keeps the methods that Pharo wrote for a slot from passing for the human's edits. */
function settleGenerated(
  pair: Pair,
  keys: readonly string[],
  before: Reading,
  after: Reading,
): string[] {
  const [was, now] = [snapshotOf(before, pair), snapshotOf(after, pair)]
  const callsSlots = (side: Snapshot, key: string): boolean =>
    side.textOf(key).includes('initializeSlots:')
  return keys
    .filter((key) => callsSlots(now, key) && !callsSlots(was, key) && !callsSlots(pair.files, key))
    .map((key) => {
      // If the human had already edited the method, it stays their edit.
      if (was.versionOf(key) === pair.files.versionOf(key)) {
        pair.agreement.settle(key, now.versionOf(key), was.versionOf(key))
      }
      const remedy = 'Put it in the files, or the next import takes it out again'
      return `Pharo wrote ${key} for a special slot. ${remedy}:\n${now.textOf(key)}`
    })
}

function settle({ pair, to, source }: Move, key: string): void {
  const version = source.versionOf(key)
  if (version === pair[otherSide(to)].versionOf(key)) {
    pair.agreement.settle(key, version, pair[to].versionOf(key))
  }
}
