import type { PlanNode } from '../../../../shared/features/orchestration/resolve.ts'
import type { Board } from './board.ts'
import type { Resume, SchedulerDeps } from './deps.ts'
import { type Gate, gateOf, nested, OPEN } from './gates.ts'

/** What the whole run shares. */
export interface Execution {
  deps: SchedulerDeps
  signal: AbortSignal
  board: Board
  saved: ReadonlyMap<string, string>
  resume: Resume
}

/** What the tasks below a node inherit from it. */
export interface TaskScope {
  /** Called only by a task that runs, so that a skipped branch leaves nothing on disk. */
  dir(): Promise<string>
  /** The directory is written in the plan or is a worktree, so nested orchestrations stay in it. */
  pinned: boolean
  /**
   * The enclosing orchestrations' concurrency limits. Only tasks wait here, so nesting cannot
   * deadlock.
   */
  gate: Gate
  defaultSeconds: number
}

export function topScope(root: PlanNode, deps: SchedulerDeps): TaskScope {
  const dir = ownDirectory(root, deps)
  const outside = { dir, pinned: false, gate: OPEN, defaultSeconds: deps.timeouts.stepSeconds }
  return scopeOf(root, undefined, outside, deps)
}

export function scopeOf(
  node: PlanNode,
  parent: PlanNode | undefined,
  above: TaskScope,
  deps: SchedulerDeps,
): TaskScope {
  const scope = { ...above, ...placeOf(node, parent, above, deps) }
  if (node.type !== 'orchestration') return scope
  return {
    ...scope,
    gate: nested(gateOf(node.step.concurrency), above.gate),
    defaultSeconds: parent?.type === 'para' ? deps.timeouts.groupItemSeconds : above.defaultSeconds,
  }
}

function placeOf(
  node: PlanNode,
  parent: PlanNode | undefined,
  above: TaskScope,
  deps: SchedulerDeps,
): Pick<TaskScope, 'dir' | 'pinned'> {
  const { path, title, step } = node
  const written = step.dir
  const dir = written === undefined ? above.dir : async () => written
  if (parent?.type === 'para' && parent.step.worktree) {
    return { dir: once(async () => deps.worktree({ path, title }, await dir())), pinned: true }
  }
  const pinned = above.pinned || written !== undefined
  const apart = node.type === 'orchestration' && !pinned
  return { dir: apart ? ownDirectory(node, deps) : dir, pinned }
}

const ownDirectory = ({ path, title }: PlanNode, deps: SchedulerDeps): TaskScope['dir'] =>
  once(async () => deps.directory({ path, title }))

/** Caches only a success, so that a retry calls `make` again. */
function once(make: () => Promise<string>): () => Promise<string> {
  let made: Promise<string> | undefined
  return () => {
    made ??= make().catch((error: unknown) => {
      made = undefined
      throw error
    })
    return made
  }
}
