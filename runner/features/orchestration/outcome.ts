import { GIVE_UP_REASONS, type Goal } from '../../../shared/features/goals/schema.ts'
import type { EndReason, EntryOf } from '../../../shared/protocol/entries.ts'
import type { AttemptOutcome } from './scheduler/deps.ts'

const FAILURES: Record<Exclude<EndReason, 'done'>, string> = {
  cancelled: 'Its turn was cancelled.',
  failed: 'The agent failed.',
  refused: 'The agent refused.',
  limit: 'The agent reached a limit.',
  interrupted: 'The runner stopped.',
}

/** What the end of a turn means for a task without a goal. */
export function turnOutcome({ reason, detail }: EntryOf<'turnEnd'>, reply: string): AttemptOutcome {
  if (reason === 'done') return { ok: true, result: reply }
  const problem = (reason === 'failed' && detail) || FAILURES[reason]
  return { ok: false, problem, final: reason === 'cancelled' }
}

/** Undefined while the goal is active. `longResult` is a result too long for the card. */
export function goalOutcome(
  goal: Goal | undefined,
  longResult: string | undefined,
): AttemptOutcome | undefined {
  if (!goal) return { ok: false, problem: 'Its goal was cleared.', final: true }
  if (goal.result !== undefined) return { ok: true, result: longResult ?? goal.result }
  if (!goal.gaveUp) return undefined
  const problem = `Its goal is not achieved. ${GIVE_UP_REASONS[goal.gaveUp]}`
  return { ok: false, problem, final: goal.gaveUp === 'cancelled' }
}
