import type { Task } from '../../../../shared/features/orchestration/plan.ts'

export const underHeading = (heading: string, result: string): string =>
  `=== ${heading} ===\n${result}`

export const joinBlocks = (blocks: string[]): string => blocks.join('\n\n')

export function composePrompt(task: Task, input: string | undefined): string {
  const own = task.prompt?.trim() ? task.prompt : task.title
  if (input === undefined) return own
  return joinBlocks([own, underHeading('Previous Topic Result', input)])
}
