import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Pair } from './compare.ts'
import { listNames } from './describe.ts'
import type { Move } from './import-plan.ts'
import { ABSENT, otherSide, type Side, Snapshot } from './snapshot.ts'
import type { Sync } from './sync.ts'
import { transplant } from './transplant.ts'
import type { PackageChanges, TurnSpan } from './turn-tracker.ts'

const SideRecord = z.object({
  /** The files that held the definitions when the turn began, by name. */
  before: z.array(z.tuple([z.string(), z.string()])),
  /** The version of each of the package's `keys` when it ended. */
  after: z.array(z.string()),
})

export const UndoRecord = z.object({
  name: z.string(),
  keys: z.array(z.string()),
  spared: z.array(z.string()),
  files: z.optional(SideRecord),
  image: z.optional(SideRecord),
})
export type UndoRecord = z.infer<typeof UndoRecord>

export function undoRecordOf({ name, keys, spared, files, image }: PackageChanges): UndoRecord {
  const recordOf = ({ before, after }: TurnSpan): z.infer<typeof SideRecord> => {
    const holders = new Set(keys.map((key) => before.definitions.get(key)?.fileName))
    return {
      before: [...before.texts].filter(([fileName]) => holders.has(fileName)),
      after: keys.map((key) => after.versionOf(key)),
    }
  }
  return { name, keys, spared, files: files && recordOf(files), image: image && recordOf(image) }
}

export function touchedImage({ keys, image }: UndoRecord): boolean {
  if (!image) return false
  const before = new Snapshot(new Map(image.before))
  return keys.some((key, index) => before.versionOf(key) !== image.after[index])
}

/** Puts both sides back, or neither. */
export function undoOnBothSides(sync: Sync, records: readonly UndoRecord[]): Promise<void> {
  const movesFor = (pair: Pair, record: UndoRecord): Move[] => {
    const image = reversal(record, 'image', pair.image)
    const files = reversal(record, 'files', pair.files)
    // Sides that differed before the turn do so again, and neither is an edit of the other.
    for (const key of record.keys) {
      const wasInStep = pair.image.versionOf(key) === pair.files.versionOf(key)
      const willDiffer = image.source.versionOf(key) !== files.source.versionOf(key)
      if (wasInStep && willDiffer) pair.agreement.forget(key)
    }
    return [
      { pair, to: 'image', ...image },
      { pair, to: 'files', ...files },
    ]
  }
  return sync.rewrite(namesIn(records), (pairs) =>
    records.flatMap((record) => {
      const pair = pairs.find(({ name }) => name === record.name)
      return pair ? movesFor(pair, record) : refuse([record.name])
    }),
  )
}

/** For a turn that left the image alone, when none is running. A later import carries it over. */
export function undoInFiles(sync: Sync, records: readonly UndoRecord[]): Promise<void> {
  return sync.rewriteFiles(namesIn(records), (name, files) => {
    const record = records.find((each) => each.name === name)
    if (!record) return files.texts
    const { source, keys } = reversal(record, 'files', files)
    return transplant(name, files, source, keys)
  })
}

/** A side may hold what the turn left on either side, since a sync may have followed it. */
function reversal(record: UndoRecord, side: Side, now: Snapshot): Pick<Move, 'source' | 'keys'> {
  const source = new Snapshot(new Map((record[side] ?? record[otherSide(side)])?.before))
  const own = record.keys.filter((key) => side === 'files' || !record.spared.includes(key))
  const keys = own.filter((key) => now.versionOf(key) !== source.versionOf(key))
  const changedSince = keys.filter((key) => {
    const index = record.keys.indexOf(key)
    const left = [record.files, record.image].flatMap((each) =>
      each ? [each.after[index] ?? ABSENT] : [],
    )
    return !left.includes(now.versionOf(key))
  })
  return changedSince.length > 0 ? refuse(changedSince) : { source, keys }
}

function namesIn(records: readonly UndoRecord[]): string[] {
  return records.map(({ name }) => name)
}

function refuse(names: readonly string[]): never {
  const cause = `${listNames(names)} changed after that turn`
  throw new Problem(
    'conflict',
    `${cause}, so nothing was undone. Undo later turns first, or edit by hand.`,
  )
}
