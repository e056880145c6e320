import { Problem } from '../../../shared/protocol/problem.ts'
import type { Move, OverwriteHistory, Pair, Reason, Sync } from '../sync/index.ts'
import { copyDefinitions, type Side, Snapshot } from '../sync/index.ts'

/** Where an undo or a restore writes, and what the history says of it. */
export interface Target {
  readonly dir: string
  readonly sync: Sync
  readonly history: OverwriteHistory
  readonly reason: Reason
  /** Without it, only the files are read and changed. */
  readonly withImage: boolean
}

/** One package as it is now. It has a pair only where the image was read. */
export interface PackageSides {
  readonly name: string
  readonly files: Snapshot
  readonly image?: Snapshot
  readonly pair?: Pair
}

export type Edit = Pick<Move, 'to' | 'source' | 'keys'>

export const SIDES: readonly Side[] = ['image', 'files']

export async function readPackages(
  { sync, withImage }: Target,
  names: readonly string[],
): Promise<PackageSides[]> {
  if (names.length === 0) return []
  if (withImage) return sidesIn(await sync.look(names), names)
  const folders = await sync.readFiles(names)
  return names.map((name) => ({ name, files: folders.get(name) ?? new Snapshot() }))
}

/** Makes the edits that `plan` draws up from a fresh look. Returns a sentence for each that Pharo refused. */
export async function rewritePackages(
  { sync, history, reason, withImage }: Target,
  names: readonly string[],
  plan: (sides: PackageSides) => Edit[],
): Promise<string[]> {
  if (names.length === 0) return []
  if (withImage) {
    const moves = (pairs: Pair[]): Move[] =>
      pairs.flatMap((pair) =>
        plan({ name: pair.name, files: pair.files, image: pair.image, pair }).map((edit) => ({
          ...edit,
          pair,
        })),
      )
    const { notLoaded } = await sync.rewrite(names, moves, reason.cause)
    return notLoaded.map(({ name, cause }) => `${name}: ${cause}`)
  }
  const folders = await sync.readFiles(names)
  const edits = [...folders].flatMap(([name, files]) =>
    plan({ name, files }).map((edit) => ({ ...edit, pair: { name, files } })),
  )
  await history.keep(edits, reason)
  await sync.rewriteFiles(names, (name, files) => {
    const edit = edits.find(({ pair }) => pair.name === name)
    if (edit?.keys.some((key) => files.versionOf(key) !== edit.pair.files.versionOf(key))) {
      throw new Problem('conflict', `${name} was edited just now. Try again.`)
    }
    return edit ? copyDefinitions(name, files, edit.source, edit.keys) : files.texts
  })
  return []
}

function sidesIn(pairs: readonly Pair[], names: readonly string[]): PackageSides[] {
  return names.map((name) => {
    const pair = pairs.find((each) => each.name === name)
    return {
      name,
      pair,
      files: pair?.files ?? new Snapshot(),
      image: pair?.image ?? new Snapshot(),
    }
  })
}
