import type { Difference } from '../../../shared/protocol/sync.ts'
import type { Agreement, Lineage } from './agreement.ts'
import {
  ABSENT,
  classOfKey,
  differingKeys,
  digest,
  otherSide,
  type Side,
  type Snapshot,
  type Version,
} from './snapshot.ts'

/** One package's two sides, and what they last agreed on. */
export interface Pair extends Record<Side, Snapshot> {
  readonly name: string
  readonly agreement: Agreement
}

/** Something to carry over or to decide as one: a definition, or a class with its methods. */
export interface Change extends Pick<Difference, 'id' | 'name' | 'side'> {
  readonly pair: Pair
  readonly keys: readonly string[]
}

export function compare(pair: Pair): Change[] {
  const byClass = new Map<string, Change[]>()
  for (const key of differingKeys(pair.image, pair.files)) {
    const side = sideOf(
      pair.agreement.of(key),
      pair.image.versionOf(key),
      pair.files.versionOf(key),
    )
    const siblings = byClass.get(classOfKey(key)) ?? []
    siblings.push(changeOf(pair, key, side, [key]))
    byClass.set(classOfKey(key), siblings)
  }
  return [...byClass].flatMap(([className, changes]) => {
    if (!isTorn(pair, className, changes)) return changes
    const keys = changes.map(({ name }) => name)
    return [changeOf(pair, className, 'conflict', keys)]
  })
}

/** The side whose version a plain sync carries over. */
export function sourceOf({ side }: Pick<Change, 'side'>): Side | undefined {
  if (side === 'conflict') return undefined
  return side === 'image' ? 'image' : 'files'
}

function sideOf(lineage: Lineage | undefined, image: Version, files: Version): Change['side'] {
  const agreed = lineage?.agreed ?? ABSENT
  if (image === agreed) return 'files'
  // A version never seen before may be an old save or a new edit, and only the user knows which.
  if (lineage?.doubted)
    return image === ABSENT || lineage.past.includes(image) ? 'lost' : 'conflict'
  return files === agreed ? 'image' : 'conflict'
}

/** A class that one side lacks cannot be merged: its methods must all go the way that it goes. */
function isTorn(pair: Pair, className: string, changes: Change[]): boolean {
  const holder = pair.image.definitions.has(className) ? 'image' : 'files'
  const header = changes.find(({ name }) => name === className)
  if (!header || pair[otherSide(holder)].definitions.has(className)) return false
  const way = sourceOf(header)
  return way === undefined || changes.some((change) => sourceOf(change) !== way)
}

function changeOf(pair: Pair, name: string, side: Change['side'], keys: string[]): Change {
  const versions = keys.flatMap((key) => [pair.image.versionOf(key), pair.files.versionOf(key)])
  return { id: digest(pair.name, name, ...versions), name, side, pair, keys }
}
