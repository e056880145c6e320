import { Entry } from '../../../shared/protocol/entries.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { knownOf } from '../../../shared/protocol/primitives.ts'
import type { PlainBatch } from '../journal/records.ts'

/** Sealing adds a third for base64, and a nonce and a tag. */
const BODY_BYTES = (LIMITS.sealedChars / 4) * 3 - 1024
const TOO_LARGE = 'The runner had something too large for the relay, and left it out. Ask for less.'

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? '')
const fits = (value: unknown): boolean => bytesOf(value) <= BODY_BYTES

/**
 * The last guard, behind each feature's own limits: the relay would refuse a body that is too large
 * every time, and all the batches after it would wait for ever.
 */
export function fitBatch(batch: PlainBatch): PlainBatch {
  const problem = { code: 'tooLarge', message: TOO_LARGE }
  return {
    ...batch,
    entries: fits(batch.entries) ? batch.entries : withoutLargest(knownOf(Entry, batch.entries)),
    head: Object.fromEntries(Object.entries(batch.head).filter(([, piece]) => fits(piece))),
    settled: batch.settled.map((each) => (fits(each) ? each : { ...each, outcome: { problem } })),
  }
}

function withoutLargest(entries: readonly Entry[]): Entry[] {
  const kept = [...entries]
  const sized = entries.map((entry, index) => ({ entry, index, bytes: bytesOf(entry) }))
  let excess = bytesOf(entries) - BODY_BYTES
  for (const { entry, index, bytes } of sized.sort((a, b) => b.bytes - a.bytes)) {
    if (excess <= 0) break
    // Devices wait for a turn's end, so it must stay one.
    kept[index] =
      entry.kind === 'turnEnd'
        ? { ...entry, detail: TOO_LARGE }
        : { kind: 'system', item: entry.item, at: entry.at, level: 'warning', text: TOO_LARGE }
    excess -= bytes - bytesOf(kept[index])
  }
  return kept
}
