import { LIMITS } from '../../../shared/protocol/limits.ts'
import type { Difference, SyncResult } from '../../../shared/protocol/sync.ts'
import { headOf } from '../../../shared/support/text.ts'
import { hunksOf } from '../../agents/content.ts'
import { type Change, sourceOf } from './compare.ts'
import { otherSide, type Side, type Snapshot } from './snapshot.ts'

/** For all the diffs of one list. */
const LIST_CHARS = 256 * 1024
/** A result holds two lists, and the packages' names. */
const RESULT_LIST_BYTES = 0.45 * LIMITS.commandBytes
const DIFF_CHARS = 4 * LIMITS.inlineChars
const NAMES_SHOWN = 8

export function describeChanges(
  changes: readonly Change[],
  from: (change: Change) => Side | undefined = sourceOf,
): Difference[] {
  let room = LIST_CHARS
  return changes.map((each) => {
    const { id, name, side, author, movedFrom, pair, homes, keys } = each
    const source = from(each) ?? 'image'
    const target = otherSide(source)
    const [before, after] = [homes[target][target], homes[source][source]]
    const diff = room > 0 ? headOf(definitionsDiffOf(before, after, keys), DIFF_CHARS) : ''
    room -= diff.length
    const change = kindOf(before, after, name)
    return { id, package: pair.name, name, side, change, diff, author, movedFrom }
  })
}

/** The first export of a large package applies more than a command's result can list. */
export function fitResult(result: SyncResult): SyncResult {
  const [applied, differences] = [fitList(result.applied), fitList(result.after.differences)]
  const unlisted = {
    applied: result.applied.length - applied.length,
    after: result.after.differences.length - differences.length,
  }
  const fitted = { applied, after: { ...result.after, differences } }
  return unlisted.applied + unlisted.after > 0 ? { ...fitted, unlisted } : fitted
}

/** Diffs go before any name does. */
function fitList(list: Difference[]): Difference[] {
  const bytesOf = (value: object): number => Buffer.byteLength(JSON.stringify(value))
  if (bytesOf(list) <= RESULT_LIST_BYTES) return list
  let room = RESULT_LIST_BYTES
  return list
    .map((each) => ({ ...each, diff: '' }))
    .filter((each) => {
      room -= bytesOf(each) + 1
      return room >= 0
    })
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

export function listNames(names: readonly string[], most = NAMES_SHOWN): string {
  const shown = names.slice(0, most).join(', ')
  return names.length > most ? `${shown} and ${names.length - most} more` : shown
}

export function namesOf(items: readonly { name: string }[]): string {
  return listNames(items.map(({ name }) => name))
}

function kindOf(before: Snapshot, after: Snapshot, key: string): Difference['change'] {
  if (!before.definitions.has(key)) return 'added'
  return after.definitions.has(key) ? 'changed' : 'removed'
}
