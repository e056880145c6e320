import * as z from 'zod/mini'
import { BlobRef } from './content.ts'

/** A file sent with a prompt. Its bytes are uploaded first, and the prompt names it as `[name]`. */
export const Attachment = z.object({
  name: z.string(),
  mimeType: z.string(),
  blob: BlobRef,
  /** The file's own size in bytes, where only its beginning was sent. */
  cutFrom: z.optional(z.number()),
})
export type Attachment = z.infer<typeof Attachment>

/** The default of the `maxAttachmentSize` setting: how many bytes of a text file are sent. */
export const DEFAULT_TEXT_BYTES = 5 * 1024 * 1024

/** The largest image that goes to a model as an image: 5 MB once it is in base64. */
export const MAX_IMAGE_BYTES = 3_750_000
