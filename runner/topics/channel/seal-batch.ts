import type { Membership } from '../../../shared/client/device/membership.ts'
import { places } from '../../../shared/crypto/places.ts'
import { Entry } from '../../../shared/protocol/entries.ts'
import type { Head } from '../../../shared/protocol/head.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { knownOf } from '../../../shared/protocol/primitives.ts'
import type { Batch } from '../../../shared/protocol/topic-frames.ts'
import { fromBase64 } from '../../../shared/support/bytes.ts'
import type { PlainBatch } from '../journal/records.ts'

/** Sealing adds a third for base64, and a nonce and a tag. */
const BODY_BYTES = (LIMITS.sealedChars / 4) * 3 - 1024
const TOO_LARGE = 'The runner had something too large for the relay, and left it out. Ask for less.'

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? '')
const fits = (value: unknown): boolean => bytesOf(value) <= BODY_BYTES

export async function sealBatch(
  { keyring, device }: Pick<Membership, 'keyring' | 'device'>,
  topic: string,
  seq: number,
  journaled: PlainBatch,
): Promise<Batch> {
  const plain = fitBatch(journaled)
  const [body, head, settled, parts, standing] = await Promise.all([
    keyring.seal(places.row(topic, seq), plain.entries),
    mapAll(Object.entries(plain.head), async ([key, value]) => ({
      key,
      seq,
      body: await keyring.seal(places.head(topic, key, seq), value),
    })),
    mapAll(plain.settled, async ({ id, outcome }) => ({
      id,
      outcome: await keyring.seal(places.outcome(topic, id), outcome),
    })),
    mapAll(plain.parts, async ({ blob, index, base64 }) => ({
      blob,
      index,
      body: await keyring.sealBytes(places.part(topic, blob, index), fromBase64(base64)),
    })),
    mapAll(plain.alerts?.standing ?? [], async ({ id, ...text }) => ({
      id,
      kind: text.kind,
      body: await keyring.seal(places.alert(topic, id), { ...text, runner: device.id }),
    })),
  ])
  const alerts = plain.alerts && { ...plain.alerts, standing }
  const { card }: Head = plain.head
  return { seq, body, status: card?.status, head, settled, parts, alerts }
}

function mapAll<T, U>(values: readonly T[], change: (value: T) => Promise<U>): Promise<U[]> {
  return Promise.all(values.map(change))
}

/**
 * Drops what is too large for the relay, in case a feature's own limits let it through. The relay
 * would refuse such a batch every time, and all the batches after it would wait for ever.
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
    // Devices wait for a `turnEnd`, so that entry keeps its kind.
    kept[index] =
      entry.kind === 'turnEnd'
        ? { ...entry, detail: TOO_LARGE }
        : { kind: 'system', item: entry.item, at: entry.at, level: 'warning', text: TOO_LARGE }
    excess -= bytes - bytesOf(kept[index])
  }
  return kept
}
