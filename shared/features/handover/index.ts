import * as z from 'zod/mini'

/** A session that an agent has stored, whoever began it. */
const AgentSession = z.object({
  id: z.string(),
  title: z.string(),
  /** As the agent gives it, which ACP says is ISO 8601. */
  updatedAt: z.optional(z.string()),
  /** The id of the topic that has it. */
  topic: z.optional(z.string()),
})
export type AgentSession = z.infer<typeof AgentSession>

export const handoverProtocol = {
  queries: {
    sessions: {
      params: z.object({ agent: z.string(), dir: z.string() }),
      result: z.array(AgentSession),
    },
  },
  controls: {
    importSession: { params: z.object({ session: z.string() }), result: z.unknown() },
    handOver: { params: z.object({}), result: z.object({ session: z.string() }) },
    takeBack: { params: z.object({}), result: z.unknown() },
  },
}
