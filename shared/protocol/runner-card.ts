import * as z from 'zod/mini'

export const AgentInfo = z.object({
  name: z.string(),
  label: z.string(),
  installed: z.boolean(),
  /** How to install it, where we know. */
  install: z.optional(z.string()),
})
export type AgentInfo = z.infer<typeof AgentInfo>

/** What a runner tells devices about itself. */
export const RunnerCard = z.object({
  name: z.string(),
  root: z.string(),
  agents: z.array(AgentInfo),
})
export type RunnerCard = z.infer<typeof RunnerCard>
