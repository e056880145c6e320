import { type Difference, isForeign } from '../../../shared/features/sync/schema.ts'
import { digest } from '../../system/files/digest.ts'
import type { Agreement, VersionRecord } from './agreement.ts'
import type { Origin } from './authors.ts'
import {
  ABSENT,
  classOfKey,
  differingKeys,
  otherSide,
  type Side,
  type Snapshot,
  type Version,
} from './snapshot.ts'

/** One package's two sides, and what they last agreed on. */
export interface Pair extends Record<Side, Snapshot> {
  readonly name: string
  /** The source folder of whoever is looking. Work for any other is foreign. */
  readonly ownFolder: string
  readonly agreement: Agreement
  /** The classes that only one side has here, while the other has them in another package. */
  readonly relocations: Map<string, Relocation>
  /** Set for a package that was not asked for: only these classes' changes count. */
  only?: ReadonlySet<string>
  /** Set where one side has renamed the whole package. */
  renamed?: { readonly side: Side; readonly to: string }
  /** Where the image's version comes from. */
  originOf(key: string): Origin
  authorOf(key: string): Origin['author']
}

/** The package that holds a definition on each side. */
export type Homes = Readonly<Record<Side, Pair>>

/** A class that the two sides have in different packages. */
export interface Relocation {
  readonly homes: Homes
  /** The side that moved it. Undefined if the sides never agreed on either package. */
  readonly mover: Side | undefined
  /** The class's own key, and those of its methods on either side. */
  readonly keys: ReadonlySet<string>
}

/** Something to carry over or to decide as one: a definition, or a class with its methods. */
export interface Change extends Pick<Difference, 'id' | 'name' | 'side' | 'author' | 'movedFrom'> {
  readonly pair: Pair
  readonly homes: Homes
  readonly keys: readonly string[]
}

export function compare(pair: Pair): Change[] {
  const homes = { image: pair, files: pair }
  const byClass = new Map<string, Change[]>()
  for (const key of differingKeys(pair.image, pair.files)) {
    const className = classOfKey(key)
    if (pair.only?.has(className) === false || relocationOf(pair, key)) continue
    const siblings = byClass.get(className) ?? []
    siblings.push(changeOf(pair, homes, key, pair.agreement.of(key)))
    byClass.set(className, siblings)
  }
  return [
    ...[...byClass].flatMap(([name, changes]) =>
      isTorn(pair, name, changes) ? [tornClass(pair, name, changes)] : changes,
    ),
    ...[...pair.relocations].flatMap(([name, relocation]) =>
      newHomeOf(relocation) === pair ? compareRelocated(name, relocation) : [],
    ),
  ]
}

/** Leaves out the files' own changes, of which a package that is not loaded has thousands. */
export function newsIn(pair: Pair): Change[] {
  const { image, files, agreement, relocations } = pair
  const isNew = (key: string): boolean =>
    image.versionOf(key) !== (agreement.of(key)?.agreed ?? ABSENT)
  if (relocations.size === 0 && !differingKeys(image, files).some(isNew)) return []
  return compare(pair).filter(({ side }) => side !== 'files')
}

/** The side whose version a plain sync carries over. */
export function sourceOf({ side }: Pick<Change, 'side'>): Side | undefined {
  if (side === 'conflict') return undefined
  return side === 'image' ? 'image' : 'files'
}

export function relocationOf(pair: Pair, key: string): Relocation | undefined {
  const relocation = pair.relocations.get(classOfKey(key))
  return relocation?.keys.has(key) ? relocation : undefined
}

/** The package whose agreement knows the class. */
export function oldHomeOf({ homes, mover = 'files' }: Relocation): Pair {
  return homes[otherSide(mover)]
}

function newHomeOf({ homes, mover = 'files' }: Relocation): Pair {
  return homes[mover]
}

export function versionAt(homes: Homes, side: Side, key: string): Version {
  return homes[side][side].versionOf(key)
}

/** The move is one change. Edits to the class's methods, on either side, are changes beside it. */
function compareRelocated(className: string, relocation: Relocation): Change[] {
  const { homes, mover, keys } = relocation
  const [oldHome, newHome] = [oldHomeOf(relocation), newHomeOf(relocation)]
  const header = oldHome.agreement.of(className)
  const movedOnly = mover && versionAt(homes, otherSide(mover), className) === header?.agreed
  const side = !movedOnly ? 'conflict' : mover === 'image' && header.doubted ? 'lost' : mover
  const move = withAuthor({
    id: digest(oldHome.name, idOf(newHome, homes, className, [className])),
    ...{ name: className, side, pair: newHome, homes, keys: [className], movedFrom: oldHome.name },
  })
  const methods = [...keys]
    .filter((key) => key !== className)
    .filter((key) => versionAt(homes, 'image', key) !== versionAt(homes, 'files', key))
  return [move, ...methods.map((key) => changeOf(newHome, homes, key, oldHome.agreement.of(key)))]
}

function changeOf(
  pair: Pair,
  homes: Homes,
  key: string,
  record: VersionRecord | undefined,
): Change {
  const [image, files] = [versionAt(homes, 'image', key), versionAt(homes, 'files', key)]
  const side = sideOf(record, image, files)
  return withAuthor({
    id: idOf(pair, homes, key, [key]),
    name: key,
    side,
    pair,
    homes,
    keys: [key],
  })
}

function sideOf(record: VersionRecord | undefined, image: Version, files: Version): Change['side'] {
  const agreed = record?.agreed ?? ABSENT
  if (image === agreed) return 'files'
  // A version never seen before may be an old save or a new edit, and only the user knows which.
  if (record?.doubted) return image === ABSENT || record.past.includes(image) ? 'lost' : 'conflict'
  return files === agreed ? 'image' : 'conflict'
}

/**
 * Work for another folder is never this folder's to export. An import may replace it, unless the
 * image has the only copy or the import would empty a package that this folder does not have.
 */
function withAuthor(change: Change): Change {
  const { name, side, pair, homes } = change
  if (side === 'files') return change
  const { author, isStored } = homes.image.originOf(name)
  if (!isForeign({ author }, pair.ownFolder))
    return side === 'lost' ? change : { ...change, author }
  if (side === 'lost') return { ...change, author }
  return { ...change, author, side: isStored && homes.files.files.exists ? 'files' : 'conflict' }
}

/** A class that one side lacks cannot be merged: its methods must all go the way that it goes. */
function isTorn(pair: Pair, className: string, changes: Change[]): boolean {
  const holder = pair.image.definitions.has(className) ? 'image' : 'files'
  const header = changes.find(({ name }) => name === className)
  if (!header || pair[otherSide(holder)].definitions.has(className)) return false
  const way = sourceOf(header)
  return way === undefined || changes.some((change) => sourceOf(change) !== way)
}

function tornClass(pair: Pair, name: string, changes: Change[]): Change {
  const homes = { image: pair, files: pair }
  const keys = changes.map((change) => change.name)
  const { author } =
    changes.find((change) => isForeign(change, pair.ownFolder)) ??
    changes.find((change) => change.author) ??
    {}
  return { id: idOf(pair, homes, name, keys), name, side: 'conflict', author, pair, homes, keys }
}

function idOf(pair: Pair, homes: Homes, name: string, keys: readonly string[]): string {
  const versionsOf = (key: string): Version[] => [
    versionAt(homes, 'image', key),
    versionAt(homes, 'files', key),
  ]
  return digest(pair.name, name, ...keys.flatMap(versionsOf))
}
