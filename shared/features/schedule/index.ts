import * as z from 'zod/mini'
import { Id } from '../../protocol/primitives.ts'
import { scheduledFields } from './state.ts'

// These are controls, since a runner of 0.1.0 would ignore a prompt's time and run it at once.
export const scheduleProtocol = {
  controls: {
    schedulePrompt: { params: z.object(scheduledFields), result: z.unknown() },
    editScheduled: { params: z.object(scheduledFields), result: z.unknown() },
    withdrawScheduled: { params: z.object({ id: Id }), result: z.unknown() },
  },
}
