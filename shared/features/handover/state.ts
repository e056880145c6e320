import * as z from 'zod/mini'

export const handoverState = {
  cardFields: {
    /** The agent's id for the conversation. */
    session: z.optional(z.string()),
    /** The session is with a terminal, and what was said there is not in the transcript yet. */
    handedOver: z.optional(z.boolean()),
  },
}
