import * as z from 'zod/mini'
import { Count, Id } from '../../protocol/primitives.ts'

export const SEARCH_CHARS = 200

/** A match with some of the text around it, on one line. */
const Snippet = z.object({ before: z.string(), match: z.string(), after: z.string() })

export const Hit = z.object({
  topic: Id,
  item: Count,
  at: z.number(),
  kind: z.string(),
  snippet: Snippet,
})
export type Hit = z.infer<typeof Hit>

/** The newest hits, one for each item, newest first. `more` says that there are older ones. */
export const Hits = z.object({ hits: z.array(Hit), more: z.boolean() })
export type Hits = z.infer<typeof Hits>
