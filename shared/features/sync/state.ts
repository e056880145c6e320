import * as z from 'zod/mini'

/** What a topic's head says of its packages. */
const Watch = z.object({
  /** Packages outside the topic's patterns that have changed in the image. */
  outside: z.array(z.string()),
})

export const syncState = {
  headPieces: {
    watch: Watch,
  },
}
