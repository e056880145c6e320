import * as z from 'zod/mini'

/** A topic of pharo-agentic-browser, in the runner's default image. */
const EarlierTopic = z.object({
  id: z.string(),
  title: z.string(),
  dir: z.string(),
  packages: z.array(z.string()),
  /** Absent where none of the runner's agents has its command line. */
  agent: z.optional(z.string()),
  session: z.optional(z.string()),
  busy: z.boolean(),
})
export type EarlierTopic = z.infer<typeof EarlierTopic>

export const adoptProtocol = {
  queries: {
    earlierTopics: { params: z.object({}), result: z.array(EarlierTopic) },
  },
  controls: {
    /** Gives an unused topic the messages, the session and the goal of an earlier one. */
    adoptTopic: { params: z.object({ id: z.string() }), result: z.unknown() },
  },
}
