import type { Inherited, Orchestration } from './plan.ts'
import { flatten, resolvePlan, tasksOf } from './resolve.ts'
import type { RunNode } from './schema.ts'

/** A run's nodes before anything has started, each parent before its children. */
export function outline(plan: Orchestration): RunNode[] {
  return flatten(resolvePlan(plan)).map(({ path, type, title, values: { agent } }) => ({
    path,
    type,
    title,
    state: 'waiting',
    ...(type === 'task' && agent !== undefined && { agent }),
  }))
}

export const approvalsOf = (values: Inherited): 'allow' | 'ask' => values.approvals ?? 'allow'

/** Whether some topic's approvals are given without asking. */
export const allowsAll = (plan: Orchestration): boolean =>
  tasksOf(resolvePlan(plan)).some((task) => approvalsOf(task.values) === 'allow')
