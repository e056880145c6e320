import { freeName } from '../../attachments/file-names.ts'
import { attachmentKindOf, cutText, SAMPLE_BYTES } from '../../attachments/kind.ts'
import { formatSize } from '../../attachments/size.ts'
import type { Keyring } from '../../crypto/keyring.ts'
import { places } from '../../crypto/places.ts'
import { newId } from '../../crypto/secrets.ts'
import { type Attachment, DEFAULT_TEXT_BYTES } from '../../protocol/attachment.ts'
import { Problem } from '../../protocol/problem.ts'
import type { Part } from '../../protocol/topic-frames.ts'
import type { Bytes } from '../../support/bytes.ts'
import { MAX_BLOB_BYTES, splitIntoParts } from './blobs.ts'

export interface UploadOptions {
  /** The runner's `maxAttachmentSize`. The runner applies its own in any case. */
  readonly maxTextBytes?: number
  /** Called with the fraction that the relay has saved, from 0 to 1. */
  onProgress?(share: number): void
  readonly signal?: AbortSignal
}

interface Destination {
  readonly topic: string
  readonly keyring: Keyring
  /** Resolves once the relay has the part, however many connections that takes. */
  put(part: Part): Promise<unknown>
}

/** Sends one part at a time, so that a cancel or an answer never waits behind a whole file. */
export async function uploadAttachment(
  { topic, keyring, put }: Destination,
  fileName: string,
  data: Blob,
  { maxTextBytes = DEFAULT_TEXT_BYTES, onProgress, signal }: UploadOptions,
): Promise<Attachment> {
  const name = freeName(fileName, [])
  const { bytes, mimeType } = await read(name, data, Math.min(maxTextBytes, MAX_BLOB_BYTES))
  const parts = splitIntoParts(bytes)
  const blob = { id: newId(), parts: parts.length, bytes: bytes.length }
  for (const [index, part] of parts.entries()) {
    signal?.throwIfAborted()
    const body = await keyring.sealBytes(places.part(topic, blob.id, index), part)
    await put({ blob: blob.id, index, body })
    onProgress?.((index + 1) / parts.length)
  }
  return { name, mimeType, blob, ...(bytes.length < data.size && { cutFrom: data.size }) }
}

/** Reads no more than will be sent, so a log of any size can be attached. */
async function read(
  name: string,
  data: Blob,
  maxTextBytes: number,
): Promise<{ bytes: Bytes; mimeType: string }> {
  async function beginning(length: number): Promise<Bytes> {
    try {
      return new Uint8Array(await data.slice(0, length).arrayBuffer())
    } catch (cause) {
      const remedy = 'Attach files, not folders, and attach one again if it has changed.'
      throw new Problem('invalid', `Cannot read ${name}. ${remedy}`, { cause })
    }
  }

  // The margin shows whether the limit falls inside a character.
  const head = await beginning(Math.floor(maxTextBytes) + SAMPLE_BYTES)
  const kind = attachmentKindOf(head)
  const { mimeType } = kind
  if (kind.type === 'text') return { mimeType, bytes: cutText(head, kind.encoding, maxTextBytes) }
  if (data.size > MAX_BLOB_BYTES) {
    const sizes = `${formatSize(data.size)}, and the limit is ${formatSize(MAX_BLOB_BYTES)}`
    throw new Problem('tooLarge', `${name} is ${sizes}. Copy it to the topic's directory instead.`)
  }
  return { mimeType, bytes: head.length === data.size ? head : await beginning(data.size) }
}
