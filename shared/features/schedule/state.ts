import * as z from 'zod/mini'
import { Attachment } from '../../protocol/attachment.ts'
import { Author, Id } from '../../protocol/primitives.ts'

const Text = z.string().check(z.minLength(1))

/** `id` will name its turn, and `at` is in milliseconds since 1970. */
export const scheduledFields = {
  id: Id,
  at: z.number(),
  text: Text,
  attachments: z.optional(z.array(Attachment)),
}

/** A prompt that the runner keeps until its time. One with a `refusal` is not tried again. */
const ScheduledPrompt = z.object({
  ...scheduledFields,
  by: Author,
  refusal: z.optional(z.string()),
})
export type ScheduledPrompt = z.infer<typeof ScheduledPrompt>

export const scheduleState = {
  headPieces: {
    /** The earliest first. */
    scheduled: z.array(ScheduledPrompt),
    /** When the usage limit that ended `turn` resets. */
    limitReset: z.object({ turn: Id, at: z.number() }),
  },
}
