import * as z from 'zod/mini'

/** What must pass before an agent's claim counts. */
export const GoalCheck = z.object({
  /** Packages whose SUnit tests must pass. */
  packages: z.optional(z.array(z.string())),
  /** The name of a command in the runner's own settings, never a command line. */
  command: z.optional(z.string()),
})
export type GoalCheck = z.infer<typeof GoalCheck>

export const Goal = z.object({
  text: z.string(),
  check: z.optional(GoalCheck),
  /** Nobody prompts a stalled topic while its goal is paused. */
  paused: z.optional(z.boolean()),
  /** The agent's summary, once the goal is achieved. */
  result: z.optional(z.string()),
})
export type Goal = z.infer<typeof Goal>

export const GOAL_CONTROLS = {
  pauseGoal: { params: z.object({ paused: z.boolean() }), result: z.unknown() },
}
