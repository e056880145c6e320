import * as z from 'zod/mini'
import { type GiveUpReason, stateOf } from '../../../shared/features/goals/schema.ts'
import type { EndReason } from '../../../shared/protocol/entries.ts'
import type { TopicCard } from '../../../shared/protocol/head.ts'

/** A goal's counters since a person last acted on it. */
export const GoalProgress = z.object({
  continuations: z.number(),
  /** Turns in a row that went wrong. */
  failures: z.number(),
  /** Why the agent's last result was rejected. Kept until the agent has been told. */
  objection: z.optional(z.string()),
  /** Send the next prompt without waiting for a stall. */
  eager: z.optional(z.boolean()),
})
export type GoalProgress = z.infer<typeof GoalProgress>

export const FRESH: GoalProgress = { continuations: 0, failures: 0 }

const MOST_FAILURES = 2
/** Long enough for a prompt in the relay's queue to go first. */
const EAGER_MS = 1000

export function afterEnding(
  progress: GoalProgress,
  reason: EndReason,
): { progress: GoalProgress; gaveUp?: GiveUpReason } {
  if (reason === 'cancelled') return { progress, gaveUp: 'cancelled' }
  const failures = reason === 'done' || reason === 'limit' ? 0 : progress.failures + 1
  const gaveUp = failures >= MOST_FAILURES ? 'failing' : undefined
  return { progress: { ...progress, failures }, gaveUp }
}

export interface Situation {
  readonly card: Pick<TopicCard, 'goal' | 'status' | 'approvals'>
  readonly progress: GoalProgress
  readonly busy: boolean
  /** Time since the last write to the transcript. */
  readonly quietMs: number
  readonly stallMs: number
  readonly maxContinuations: number
}

export type GoalStep =
  | { readonly do: 'rest' | 'promptOn' | 'giveUp' }
  /** Look again within `ms`. */
  | { readonly do: 'wait'; readonly ms: number }

/** Decides whether to send a continuation prompt, wait or give up. */
export function nextStep(situation: Situation): GoalStep {
  const { card, progress, busy, quietMs, stallMs, maxContinuations } = situation
  if (!card.goal || stateOf(card.goal) !== 'active') return { do: 'rest' }
  if (busy || card.status !== 'endTurn' || card.approvals.length > 0) {
    return { do: 'wait', ms: Number.POSITIVE_INFINITY }
  }
  if (progress.continuations >= maxContinuations) return { do: 'giveUp' }
  const ms = (progress.eager ? Math.min(EAGER_MS, stallMs) : stallMs) - quietMs
  return ms > 0 ? { do: 'wait', ms } : { do: 'promptOn' }
}
