import { isUnderPath } from '../../../../shared/features/orchestration/resolve.ts'
import type { RunNode } from '../../../../shared/features/orchestration/schema.ts'
import type { Resume } from './deps.ts'

/** Each node's state at the start of a round. Only a saved result makes a task done. */
export function startingNodes(
  fresh: RunNode[],
  saved: ReadonlyMap<string, string>,
  { nodes, path: retried = '' }: Resume,
): RunNode[] {
  if (!fresh.some((node) => node.path === retried)) {
    throw new Error(`The run has no step ${retried}. Resume it without a path to try every part.`)
  }
  const earlier = new Map(nodes.map((node) => [node.path, node]))
  const unfinished = fresh.filter((node) => node.type === 'task' && !saved.has(node.path))
  return fresh.map((node) => {
    const { problem: _, ...before } = earlier.get(node.path) ?? node
    if (!unfinished.some((task) => isUnderPath(task.path, node.path))) {
      return { ...before, state: 'done' }
    }
    const stopped = before.state === 'failed' || before.state === 'cancelled'
    const leftAlone = stopped && node.type === 'task' && !isUnderPath(node.path, retried)
    return leftAlone ? { ...node, ...earlier.get(node.path) } : { ...before, state: 'waiting' }
  })
}
