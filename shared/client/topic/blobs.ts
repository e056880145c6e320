import type { Keyring } from '../../crypto/keyring.ts'
import { places } from '../../crypto/places.ts'
import type { BlobRef } from '../../protocol/content.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { Sealed } from '../../protocol/primitives.ts'
import { parseOrRefuse } from '../../protocol/problem.ts'
import { type Bytes, concatBytes } from '../../support/bytes.ts'

export const MAX_BLOB_BYTES = LIMITS.partBytes * LIMITS.blobParts

export function splitIntoParts(bytes: Bytes): Bytes[] {
  return Array.from({ length: Math.ceil(bytes.length / LIMITS.partBytes) }, (_, index) =>
    bytes.subarray(index * LIMITS.partBytes, (index + 1) * LIMITS.partBytes),
  )
}

export async function readBlob(
  keyring: Keyring,
  topic: string,
  blob: BlobRef,
  request: (frame: { type: 'getPart'; blob: string; index: number }) => Promise<unknown>,
): Promise<Bytes> {
  const parts: Bytes[] = []
  for (let index = 0; index < blob.parts; index++) {
    const reply = await request({ type: 'getPart', blob: blob.id, index })
    const sealed = parseOrRefuse(Sealed, reply, 'a stored part')
    parts.push(await keyring.openBytes(places.part(topic, blob.id, index), sealed))
  }
  return concatBytes(parts)
}
