import * as z from 'zod/mini'
import { Run, RunPart, RunProgress } from './schema.ts'

export const orchestrationState = {
  headPieces: {
    run: Run,
  },
  cardFields: {
    /** Set on a run's own hidden topic. */
    progress: z.optional(RunProgress),
    partOf: z.optional(RunPart),
  },
}
