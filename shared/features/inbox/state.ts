import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'

export const inboxState = {
  cardFields: {
    /** The item of the latest turn's end that someone has read, on any device. */
    readTo: z.optional(Count),
    /** The prompt during a turn, and then the last line of the reply. */
    lastLine: z.optional(z.string()),
    /** When a turn last started, asked or ended. Reading or pinning a topic is no activity. */
    activeAt: z.optional(z.number()),
    pinned: z.optional(z.boolean()),
    archived: z.optional(z.boolean()),
  },
}
