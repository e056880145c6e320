import * as z from 'zod/mini'
import { Title } from '../../protocol/commands.ts'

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

const Wanted = z.string().check(z.trim(), z.minLength(1))

/** All but `rename` are refused during a turn, and end the agent's conversation. */
export const LIFECYCLE_CONTROLS = {
  rename: { params: z.object({ title: Title }), result: z.unknown() },
  setAgent: { params: z.object({ agent: Wanted }), result: z.unknown() },
  setDirectory: { params: z.object({ dir: Wanted }), result: z.unknown() },
  /** Drops the goal too. The transcript and the files stay. */
  reset: { params: z.object({}), result: z.unknown() },
}

export const LIFECYCLE_QUERIES = {
  directories: { params: z.object({ dir: z.optional(z.string()) }), result: Listing },
}
