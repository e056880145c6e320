import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'

export const inboxProtocol = {
  controls: {
    /** Names the turn's end that was seen, so that one which came since stays unread. */
    markRead: { params: z.object({ item: Count }), result: z.unknown() },
    pin: { params: z.object({ pinned: z.boolean() }), result: z.unknown() },
    /** Refused while the topic works or asks. For a run's topic, it dismisses the failure. */
    archive: { params: z.object({ archived: z.boolean() }), result: z.unknown() },
  },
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
