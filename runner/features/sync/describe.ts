import type { Difference, SyncResult } from '../../../shared/features/sync/schema.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { excerpt, headOf, listNames } from '../../../shared/support/text.ts'
import { hunksOf } from '../../agents/content.ts'
import { type Change, sourceOf } from './compare.ts'
import { otherSide, type Side, type Snapshot } from './snapshot.ts'

/** For all the diffs of one list. */
const LIST_CHARS = 256 * 1024
const DIFF_CHARS = 4 * LIMITS.inlineChars
/** For a list of whole diffs. Encoding and sealing can double it. */
const WHOLE_LIST_CHARS = LIMITS.resultChars / 8
/** A result holds two lists of differences, three of an import's troubles, and the packages' names. */
const DIFFERENCES_BYTES = 0.36 * LIMITS.commandBytes
const TROUBLES_BYTES = 0.06 * LIMITS.commandBytes
const TROUBLE_CHARS = 1000

export function toDifferences(
  changes: readonly Change[],
  from: (change: Change) => Side | undefined = sourceOf,
): Difference[] {
  let room = LIST_CHARS
  return changes.map((each) => {
    const source = from(each) ?? 'image'
    if (room <= 0) return { ...describe(each, source, ''), partial: true }
    const whole = diffOf(each, source)
    const difference = describe(each, source, headOf(whole, DIFF_CHARS))
    room -= difference.diff.length
    return difference.diff === whole ? difference : { ...difference, partial: true }
  })
}

/** The first of the changes with their whole diffs: as many as fit an answer, and at least one. */
export function describeInFull(changes: readonly Change[]): Difference[] {
  const described: Difference[] = []
  let room = WHOLE_LIST_CHARS
  for (const each of changes) {
    const source = sourceOf(each) ?? 'image'
    const difference = describe(each, source, diffOf(each, source))
    room -= JSON.stringify(difference).length
    if (room < 0 && described.length > 0) break
    described.push(difference)
  }
  return described
}

function describe(each: Change, source: Side, diff: string): Difference {
  const { id, name, side, author, movedFrom, pair } = each
  const change = kindOf(...snapshotsOf(each, source), name)
  return { id, package: pair.name, name, side, change, diff, author, movedFrom }
}

function diffOf(change: Change, source: Side): string {
  return definitionsDiffOf(...snapshotsOf(change, source), change.keys)
}

function snapshotsOf({ homes }: Change, source: Side): [before: Snapshot, after: Snapshot] {
  const target = otherSide(source)
  return [homes[target][target], homes[source][source]]
}

/** The first export of a large package applies more than a command's result can list. */
export function fitResult(result: SyncResult): SyncResult {
  const { notLoaded, undeclared, warnings, after } = result
  const shorten = (text: string): string => excerpt(text, TROUBLE_CHARS)
  const failures = notLoaded?.map((each) => ({ ...each, cause: shorten(each.cause) }))
  const fitted = {
    ...result,
    applied: fitDifferences(result.applied),
    after: { ...after, differences: fitDifferences(after.differences) },
    notLoaded: failures && firstWithin(failures, TROUBLES_BYTES),
    undeclared: undeclared && firstWithin(undeclared, TROUBLES_BYTES),
    warnings: warnings && firstWithin(warnings.map(shorten), TROUBLES_BYTES),
  }
  const unlisted = {
    applied: result.applied.length - fitted.applied.length,
    after: after.differences.length - fitted.after.differences.length,
    notLoaded: (notLoaded?.length ?? 0) - (fitted.notLoaded?.length ?? 0),
  }
  return Object.values(unlisted).some(Boolean) ? { ...fitted, unlisted } : fitted
}

/** Diffs go before any name does. */
function fitDifferences(list: Difference[]): Difference[] {
  if (bytesOf(list) <= DIFFERENCES_BYTES) return list
  const bare = list.map((each) => ({ ...each, diff: '', partial: true }))
  return firstWithin(bare, DIFFERENCES_BYTES)
}

function firstWithin<T>(list: readonly T[], bytes: number): T[] {
  let room = bytes
  return list.filter((each) => {
    room -= bytesOf(each) + 1
    return room >= 0
  })
}

function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value))
}

export function definitionsDiffOf(
  before: Snapshot,
  after: Snapshot,
  keys: readonly string[],
): string {
  const textOf = (snapshot: Snapshot): string =>
    keys
      .map((key) => snapshot.textOf(key).replace(/\r\n?/g, '\n').trim())
      .filter(Boolean)
      .map((text) => `${text}\n`)
      .join('\n')
  return hunksOf(textOf(before), textOf(after))
}

export function namesOf(items: readonly { name: string }[]): string {
  return listNames(items.map(({ name }) => name))
}

function kindOf(before: Snapshot, after: Snapshot, key: string): Difference['change'] {
  if (!before.definitions.has(key)) return 'added'
  return after.definitions.has(key) ? 'changed' : 'removed'
}
