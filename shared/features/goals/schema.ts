import * as z from 'zod/mini'
import { Id } from '../../protocol/primitives.ts'

/** A goal and its result are on the topic's card, which every device loads with the list. */
export const GOAL_CHARS = 16_000
export const RESULT_CHARS = 16_000

/** What must pass before a goal that the agent reports as done counts as achieved. */
export const GoalCheck = z.object({
  /** Packages whose SUnit tests must pass. */
  packages: z.optional(z.array(z.string())),
  /** Whether they run in a clean copy of the saved image. By default they do where a VM is known. */
  clean: z.optional(z.boolean()),
  /** The name of a command in the runner's own settings, never a command line. */
  command: z.optional(z.string()),
})
export type GoalCheck = z.infer<typeof GoalCheck>

/** Why the runner stopped prompting the agent. A person's prompt, or a resume, clears it. */
export const GiveUpReason = z.enum(['limit', 'cancelled', 'failing', 'unchecked'])
export type GiveUpReason = z.infer<typeof GiveUpReason>

export const GIVE_UP_REASONS: Record<GiveUpReason, string> = {
  limit: 'The agent was prompted again as often as `goalMaxContinuations` allows.',
  cancelled: 'The turn was cancelled.',
  failing: 'The agent keeps failing.',
  unchecked: 'The agent says it is done, but the check could not run.',
}

export const Goal = z.object({
  /** The id of the prompt that set it. */
  id: Id,
  text: z.string(),
  check: z.optional(GoalCheck),
  /** While a goal is paused, the runner does not prompt the agent to continue. */
  paused: z.optional(z.boolean()),
  gaveUp: z.optional(GiveUpReason),
  /** The agent's summary, once the goal is achieved. It may be empty. */
  result: z.optional(z.string()),
})
export type Goal = z.infer<typeof Goal>

export type GoalState = 'active' | 'paused' | 'gaveUp' | 'achieved'

export function stateOf({ result, gaveUp, paused }: Goal): GoalState {
  if (result !== undefined) return 'achieved'
  if (gaveUp) return 'gaveUp'
  return paused ? 'paused' : 'active'
}

/** What a check demands, as a phrase; empty if it demands nothing. */
export function describeCheck({ packages = [], command, clean }: GoalCheck = {}): string {
  const place = clean ? ' in a clean copy of the image' : ''
  const tests = packages.length > 0 && `the SUnit tests of ${packages.join(', ')}${place}`
  return [tests, command && `the command "${command}"`].filter(Boolean).join(' and ')
}
