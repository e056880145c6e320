import * as z from 'zod/mini'

/** One level of the directories in which topics may work. */
export const Listing = z.object({
  /** Absent at the top, whose folders are the root and the allowed directories. */
  dir: z.optional(z.string()),
  /** Absent where the way up leads to the top. */
  parent: z.optional(z.string()),
  folders: z.array(z.object({ name: z.string(), path: z.string() })),
  /** How many more there are. */
  omitted: z.number(),
})
export type Listing = z.infer<typeof Listing>
