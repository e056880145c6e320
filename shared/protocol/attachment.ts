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
