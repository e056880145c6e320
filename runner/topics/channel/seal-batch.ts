import type { Membership } from '../../../shared/client/device/membership.ts'
import { places } from '../../../shared/crypto/places.ts'
import type { Head } from '../../../shared/protocol/head.ts'
import type { Batch } from '../../../shared/protocol/topic-frames.ts'
import { fromBase64 } from '../../../shared/support/bytes.ts'
import type { PlainBatch } from '../journal/records.ts'
import { fitBatch } from './fit-batch.ts'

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
