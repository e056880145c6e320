import { stringify } from 'yaml'
import { allowsAll, outline } from '../../../../shared/features/orchestration/outline.ts'
import type { Orchestration } from '../../../../shared/features/orchestration/plan.ts'
import type { RunNode } from '../../../../shared/features/orchestration/schema.ts'

export function summarisePlan(plan: Orchestration): string {
  const approvals = allowsAll(plan)
    ? 'Agents in this run may edit files and run commands without asking.'
    : 'Agents in this run ask for permission as usual.'
  return [approvals, '', ...outline(plan).map(nodeLine)].join('\n')
}

/**
 * The text that a person approves: every prompt and directory, including those of included files.
 */
export function describePlan(plan: Orchestration): string {
  return `${summarisePlan(plan)}\n\n${stringify(plan, { lineWidth: 0 })}`
}

export function nodeLine({ path, type, title, agent }: RunNode): string {
  const depth = path === '' ? 0 : path.split('.').length
  const note = type === 'task' ? agent : type === 'para' && 'at once'
  return `${'  '.repeat(depth)}${title}${note ? ` (${note})` : ''}`
}
