import type { LoadReport } from '../../../shared/features/sync/load.ts'
import type { Difference } from '../../../shared/features/sync/schema.ts'
import { type Change, compare } from './compare.ts'
import { movesOf } from './moves.ts'
import type { Side } from './snapshot.ts'
import type { Sync } from './sync.ts'

export interface FilesLoaded extends LoadReport {
  /** The definitions that the files had to add, replace or remove. */
  readonly loaded: readonly string[]
}

/** What to leave as the image has it. Without either field, the files win everywhere. */
export interface Spared {
  /** The differences that have one of these sides. */
  readonly sides?: readonly Difference['side'][]
  /** Definitions that were edited in the image of which this one is a copy. */
  readonly edited?: ReadonlySet<string>
}

/**
 * Makes an image hold what the files do, without asking about conflicts. The sync's history keeps
 * what that replaces. A package that the folder lacks is left alone.
 */
export async function loadFiles(
  sync: Sync,
  packages: readonly string[],
  { sides = [], edited }: Spared = {},
): Promise<FilesLoaded> {
  const won = new Map<Change, Side>()
  const report = await sync.rewrite(
    packages,
    (pairs) => {
      for (const change of pairs.flatMap(compare)) {
        if (!change.homes.files.files.exists) continue
        if (edited?.has(change.name)) countAsImageEdit(change)
        else if (!sides.includes(change.side)) won.set(change, 'files')
      }
      return movesOf(pairs, won)
    },
    'import',
  )
  return { ...report, loaded: [...won.keys()].map(({ name }) => name) }
}

/** A copy has agreed on nothing yet, so it would take the edit for a conflict. */
function countAsImageEdit({ pair, keys }: Change): void {
  for (const key of keys) {
    const version = pair.files.versionOf(key)
    pair.agreement.settle(key, version, version)
  }
}
