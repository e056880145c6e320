import * as z from 'zod/mini'

export { type GiveUpReason, GoalCheck, stateOf } from './schema.ts'

export const goalsProtocol = {
  controls: {
    /** Resuming also restarts a goal that was given up. */
    pauseGoal: { params: z.object({ paused: z.boolean() }), result: z.unknown() },
    clearGoal: { params: z.object({}), result: z.unknown() },
    /** Drops an achieved goal, and keeps the agent's session. */
    continueTopic: { params: z.object({}), result: z.unknown() },
  },
}
