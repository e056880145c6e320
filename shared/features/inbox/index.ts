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
}
