import * as z from 'zod/mini'
import { Count, Id } from './primitives.ts'

/** Bytes that a topic stores in parts, outside its log. */
export const BlobRef = z.object({ id: Id, parts: Count, bytes: Count })
export type BlobRef = z.infer<typeof BlobRef>

/** Text of any length. With `whole`, `text` is only its beginning. */
export const Body = z.object({ text: z.string(), whole: z.optional(BlobRef) })
export type Body = z.infer<typeof Body>

export const Content = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), body: Body }),
  /** `body` holds the hunks of a unified diff, without file headers. */
  z.object({ type: z.literal('diff'), path: z.string(), body: Body }),
  z.object({ type: z.literal('image'), mimeType: z.string(), blob: BlobRef }),
])
export type Content = z.infer<typeof Content>
