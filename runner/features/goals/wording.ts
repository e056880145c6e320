import { describeCheck, type Goal } from '../../../shared/features/goals/schema.ts'
import type { GoalProgress } from './progress.ts'

/** What the agent is told below the goal's text. */
export function instructions({ check }: Goal, resultFile: string): string {
  const demands = describeCheck(check)
  return [
    'That is your goal. Keep working until it is met, and try another way when one fails.',
    `Once it is met, and not before, write a short summary to ${resultFile} in your working directory, and end your turn.`,
    ...(demands ? [`The summary counts only if this check then passes: ${demands}.`] : []),
  ].join(' ')
}

export function continuation({ continuations, objection }: GoalProgress, most: number): string {
  const task = objection ? 'Your result did not count. Put that right' : 'Go on towards the goal'
  return `${task} (automatic prompt ${continuations + 1} of ${most}).`
}

export function objectionToAgent(objection: string, resultFile: string): string {
  return `Your ${resultFile} did not count. Write it again once this is put right:\n\n${objection}`
}
