import { isUnderPath } from '../../../shared/features/orchestration/resolve.ts'
import type { RunNode } from '../../../shared/features/orchestration/schema.ts'

const STOPPED = 'The runner stopped.'

/** A run's state after its runner has stopped. `finished` holds the paths that have results. */
export function interrupted(
  before: readonly RunNode[],
  finished: ReadonlySet<string>,
): { nodes: RunNode[]; problem: string } {
  const open = before.filter(({ type, path }) => type === 'task' && !finished.has(path))
  const nodes = before.map((node): RunNode => {
    if (!open.some(({ path }) => isUnderPath(path, node.path))) return { ...node, state: 'done' }
    if (node.state === 'waiting') return { ...node, state: 'skipped' }
    if (node.state !== 'running') return node
    return { ...node, state: 'failed', problem: node.type === 'task' ? STOPPED : undefined }
  })
  const titles = open.filter(({ state }) => state === 'running').map(({ title }) => `“${title}”`)
  const during = titles.length > 0 ? ` during ${titles.join(', ')}` : ''
  return { nodes, problem: `The runner stopped${during}. Resume the run to go on.` }
}
