import * as z from 'zod/mini'

export const adoptState = {
  cardFields: {
    /** The id of that earlier topic. */
    adopted: z.optional(z.string()),
  },
}
