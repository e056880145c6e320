import * as z from 'zod/mini'
import { Forking, ForkOrigin } from './schema.ts'

export const forkState = {
  headPieces: {
    forking: Forking,
  },
  cardFields: {
    forkOf: z.optional(ForkOrigin),
  },
}
