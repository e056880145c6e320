import * as z from 'zod/mini'
import { Goal, GoalCheck } from './schema.ts'

export const goalsState = {
  cardFields: {
    goal: z.optional(Goal),
  },
  promptFields: {
    /** Makes the prompt's text the topic's goal. */
    goal: z.optional(z.object({ check: z.optional(GoalCheck) })),
  },
}
