import { BlobRef } from '../../../shared/protocol/content.ts'
import type { Entry } from '../../../shared/protocol/entries.ts'
import { type Item, isText } from '../../../shared/transcript/items.ts'

/** Keeps a long message within rows of the usual size. */
const SEGMENT_CHARS = 32 * 1024

/**
 * The entries that recreate this item in a fork. Open items are closed, since nothing else would.
 */
export function* entriesOf(shown: Item): Generator<Entry> {
  if (isText(shown)) {
    const { kind, item, at, text } = shown
    for (let offset = 0; offset < text.length; offset += SEGMENT_CHARS) {
      const next = offset + SEGMENT_CHARS
      yield { kind, item, at, offset, text: text.slice(offset, next), end: next >= text.length }
    }
  } else if (shown.kind === 'approval') {
    yield { ...shown, verdict: shown.verdict ?? { reason: 'cancelled' } }
  } else {
    yield shown
  }
}

/** Found by their shape, so that a field added to an entry cannot lose its blob in a fork. */
export function* blobsIn(value: unknown): Generator<BlobRef> {
  if (typeof value !== 'object' || value === null) return
  const blob = 'parts' in value && BlobRef.safeParse(value).data
  if (blob) yield blob
  else for (const inner of Object.values(value)) yield* blobsIn(inner)
}
