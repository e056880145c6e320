// Finds the classes that one side has moved to another package, and turns chosen changes into moves.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { parseTonel } from '../../../shared/smalltalk/tonel/index.ts'
import { folderNameOf, packagesIn } from '../../image/library/source-folder.ts'
import type { Image } from '../../image/types.ts'
import { type Change, type Homes, oldHomeOf, type Pair, relocationOf } from './compare.ts'
import { copyDefinitions } from './copy-definitions.ts'
import type { Move } from './import-plan.ts'
import { classOfKey, otherSide, type Side, Snapshot } from './snapshot.ts'

type Sides = Pick<Pair, 'name' | 'agreement' | Side>

const SIDES = ['image', 'files'] as const
const FEW_SEARCHES = 5

/** The packages, besides `pairs`, that may hold the other half of a move. */
export async function partnersOf(
  image: Image,
  srcDir: string,
  pairs: readonly Sides[],
): Promise<Set<string>> {
  const { image: inImage, files: inFiles } = straysIn(pairs)
  const leftFiles = [...inImage].filter(([name, { agreement }]) => agreement.had(name))
  const partners = new Set([
    ...(await packagesInImageOf(image, inFiles)),
    ...(await packagesOfLoneExtensions(image, pairs)),
  ])
  const known = new Set(pairs.map(({ name }) => name))
  const wanted = new Set(leftFiles.flatMap(([name]) => [`${name}.class`, `${name}.trait`]))
  const others = wanted.size > 0 ? packagesIn(srcDir).filter((name) => !known.has(name)) : []
  for (const name of others) {
    const entries = readdirSync(join(srcDir, folderNameOf(srcDir, name)))
    if (entries.some((entry) => wanted.has(entry.replace(/\.st$/, '')))) partners.add(name)
  }
  for (const name of known) partners.delete(name)
  return partners
}

/** The classes that a side has in one of the packages, and the other side has in none. */
function straysIn(pairs: readonly Sides[]): Record<Side, Map<string, Sides>> {
  const [image, files] = [classesOn(pairs, 'image'), classesOn(pairs, 'files')]
  for (const name of image.keys()) if (files.delete(name)) image.delete(name)
  return { image, files }
}

function classesOn<T extends Sides>(pairs: readonly T[], side: Side): Map<string, T> {
  const classes = new Map<string, T>()
  for (const pair of pairs) {
    for (const { name } of pair[side].files.values()) {
      if (pair[side].definitions.has(name)) classes.set(name, pair)
    }
  }
  return classes
}

async function packagesInImageOf(image: Image, classes: Map<string, Sides>): Promise<string[]> {
  // Most are simply not loaded yet. A few searches rule those out, or else one list of all classes.
  const prefixes = new Set([...classes.keys()].map((name) => [...name].slice(0, 2).join('')))
  const all = prefixes.size > FEW_SEARCHES ? await image.loader.classes() : undefined
  if (all) return all.filter(({ name }) => classes.has(name)).map((each) => each.package)
  const candidates = new Set<string>()
  for (const prefix of prefixes) {
    for (const name of await image.namesLike('classes', prefix)) {
      if (classes.has(name)) candidates.add(name)
    }
  }
  const packages: string[] = []
  for (const name of candidates) {
    const source = await image.classSource(name)
    const owner = source && parseTonel(source, name).header.properties.package
    if (typeof owner !== 'string') continue
    packages.push(owner)
    for (const sibling of await image.classesOf(owner)) candidates.delete(sibling)
  }
  return packages
}

/** A package that only extends has no class to follow when the image renames it. */
async function packagesOfLoneExtensions(image: Image, pairs: readonly Sides[]): Promise<string[]> {
  const packages: string[] = []
  for (const pair of pairs) {
    const [first] = pair.image.exists ? [] : pair.files.definitions.values()
    const { key, className, classSide, selector } = first?.definition ?? {}
    if (!key || !selector || !pair.agreement.had(key)) continue
    for (const found of await image.implementors(selector)) {
      if (found.className === className && found.classSide === classSide) {
        packages.push(found.package)
      }
    }
  }
  return packages
}

/** Links the packages between which something has moved, and returns the partners that are. */
export function linkRelocations(asked: readonly Pair[], partners: readonly Pair[]): Pair[] {
  const pairs = [...asked, ...partners]
  for (const pair of pairs) findRename(pair, pairs)
  const renames = pairs.flatMap(({ name, renamed }) => (renamed ? [name, renamed.to] : []))
  const counts = (pair: Pair): boolean =>
    asked.includes(pair) || pair.files.exists || renames.includes(pair.name)
  const inFiles = classesOn(pairs, 'files')
  for (const [className, image] of classesOn(pairs, 'image')) {
    const files = inFiles.get(className)
    // One class in two packages of the files is no move, and an import refuses it.
    if (!files || image.files.definitions.has(className)) continue
    if (!asked.includes(image) && !asked.includes(files)) continue
    // The folder of a package that a class has left may be gone, but its agreement is not.
    if (counts(image) || image.agreement.had(className)) relocate(className, { image, files })
  }
  return partners.filter((pair) => {
    if (renames.includes(pair.name)) return true
    pair.only = new Set(pair.relocations.keys())
    return pair.only.size > 0
  })
}

/** A package was renamed if one side lacks it, and has a new one made mostly of its definitions. */
function findRename(pair: Pair, pairs: readonly Pair[]): void {
  const side = SIDES.find((each) => !pair[each].exists)
  if (!side) return
  const kept = [...pair[otherSide(side)].definitions.keys()].filter((key) =>
    pair.agreement.had(key),
  )
  const heirs = pairs.filter((other) => kept.some((key) => other[side].definitions.has(key)))
  const [heir] = heirs
  if (!heir || heirs.length > 1 || heir[otherSide(side)].definitions.size > 0) return
  // Otherwise one method that had moved into Kernel would make Kernel the package's new name.
  const { definitions } = heir[side]
  if (2 * kept.filter((key) => definitions.has(key)).length < definitions.size) return
  pair.renamed = { side, to: heir.name }
}

function relocate(className: string, homes: Homes): void {
  const { image, files } = homes
  const keysIn = (snapshot: Snapshot): string[] => {
    const methods = snapshot.definitions.get(className)?.file.methods ?? []
    return methods.map(({ key }) => key)
  }
  // A method that stays behind, or that was there before as an extension, has not moved.
  const methods = [...keysIn(image.image), ...keysIn(files.files)].filter(
    (key) => !image.files.definitions.has(key) && !files.image.definitions.has(key),
  )
  const movers = SIDES.filter((side) => homes[otherSide(side)].agreement.had(className))
  const mover = movers.length === 1 ? movers[0] : undefined
  const relocation = { homes, mover, keys: new Set([className, ...methods.sort()]) }
  for (const pair of [image, files]) pair.relocations.set(className, relocation)
}

/** Gathers the changes that a side has won into one move for each package and direction. */
export function movesOf(pairs: readonly Pair[], won: ReadonlyMap<Change, Side>): Move[] {
  return SIDES.flatMap((from) => {
    const to = otherSide(from)
    const changes = [...won].flatMap(([change, side]) => (side === from ? [change] : []))
    const moving = new Set(changes.flatMap(({ name, movedFrom }) => (movedFrom ? [name] : [])))
    const sources = new Map(pairs.map((pair) => [pair, new Map<string, Snapshot>()]))
    for (const { name, pair, homes, keys, movedFrom } of changes) {
      const source = homes[from][from]
      const target = moving.has(classOfKey(name)) ? homes[from] : homes[to]
      // The methods go along as they are, so that an edit on this side is not lost in the move.
      for (const key of (movedFrom && pair.relocations.get(name)?.keys) || []) {
        if (!homes[to][to].definitions.has(key)) continue
        sources.get(homes[to])?.set(key, homes[to][from])
        sources.get(target)?.set(key, homes[to][to])
      }
      for (const key of keys) sources.get(target)?.set(key, source)
    }
    return [...sources].map(([pair, byKey]) => {
      return { pair, to, source: combine(pair, from, byKey), keys: [...byKey.keys()] }
    })
  })
}

/** One snapshot that has each key as its own source has it. */
function combine(pair: Pair, from: Side, sources: ReadonlyMap<string, Snapshot>): Snapshot {
  let combined = pair[from]
  for (const source of new Set(sources.values())) {
    if (source === pair[from]) continue
    const keys = [...sources].flatMap(([key, each]) => (each === source ? [key] : []))
    if (keys.length === sources.size) return source
    combined = new Snapshot(copyDefinitions(pair.name, combined, source, keys), pair.name)
  }
  return combined
}

/**
 * After a class has moved, an edit that was not carried with it is still an edit of one side.
 * Reads what the old package agreed on, and returns the step that hands it to the new one.
 */
export function prepareHandover(won: ReadonlyMap<Change, Side>): () => void {
  const carried = new Set([...won.keys()].flatMap(({ keys }) => keys))
  const kept = [...won].flatMap(([{ name, pair, homes, movedFrom }, from]) => {
    const relocation = movedFrom && relocationOf(pair, name)
    if (!relocation) return []
    const [old, heir] = [oldHomeOf(relocation).agreement, homes[from].agreement]
    const keys = [...relocation.keys].filter((key) => !carried.has(key))
    return keys.map((key) => ({ key, heir, record: old.of(key) }))
  })
  return () => {
    for (const { key, heir, record } of kept) {
      if (record) heir.adopt(record)
      else heir.forget(key)
    }
  }
}
