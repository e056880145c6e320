import { outline } from '../../../../shared/features/orchestration/outline.ts'
import type { Orchestration } from '../../../../shared/features/orchestration/plan.ts'
import {
  flatten,
  isUnderPath,
  type ParaNode,
  type PlanNode,
  resolvePlan,
  tasksOf,
} from '../../../../shared/features/orchestration/resolve.ts'
import type { RunNode } from '../../../../shared/features/orchestration/schema.ts'
import { Board } from './board.ts'
import type { Resume, RunEnding, SchedulerDeps } from './deps.ts'
import { gateOf } from './gates.ts'
import { joinBlocks, underHeading } from './results.ts'
import { type Execution, scopeOf, type TaskScope, topScope } from './scope.ts'
import { runTask } from './task.ts'

/** Runs every task that has no saved result, and returns when none is running. */
export async function executePlan(
  plan: Orchestration,
  deps: SchedulerDeps,
  signal: AbortSignal,
  resume: Resume = { nodes: [] },
): Promise<RunEnding> {
  const root = resolvePlan(plan)
  const saved = new Map<string, string>()
  for (const { path } of tasksOf(root)) {
    const result = await deps.load(path)
    if (result !== undefined) saved.set(path, result)
  }
  const board = new Board(startingNodes(outline(plan), saved, resume), (all) => deps.report(all))
  const run = { deps, signal, board, saved, resume }
  return runNode(root, undefined, topScope(root, deps), run)
}

async function runNode(
  node: PlanNode,
  input: string | undefined,
  scope: TaskScope,
  run: Execution,
): Promise<RunEnding> {
  if (node.type === 'task') {
    const ending = await runTask(node, input, scope, run)
    record(node, ending, run)
    if (ending.state !== 'failed') return ending
    return { state: 'failed', problem: `“${node.title}” failed: ${ending.problem}` }
  }
  if (run.board.at(node.path).state !== 'done') run.board.change([node.path], { state: 'running' })
  const ending = await (node.type === 'para'
    ? runTogether(node, input, scope, run)
    : runInTurn(node, input, scope, run))
  record(node, ending, run)
  return ending
}

function record({ path, type }: PlanNode, ending: RunEnding, { board }: Execution): void {
  if (board.at(path).state === ending.state) return
  const why = type === 'task' && ending.state === 'failed' && { problem: ending.problem }
  board.change([path], { state: ending.state, ...why })
}

async function runInTurn(
  node: PlanNode,
  input: string | undefined,
  scope: TaskScope,
  run: Execution,
): Promise<RunEnding> {
  let result = input
  for (const [index, child] of node.children.entries()) {
    const ending = await runNode(child, result, scopeOf(child, node, scope, run.deps), run)
    if (ending.state !== 'done') {
      const dependents = node.children.slice(index + 1).flatMap(flatten)
      const paths = dependents.map(({ path }) => path)
      run.board.change(paths, { state: 'skipped' })
      return ending
    }
    result = ending.result
  }
  return { state: 'done', result: result ?? '' }
}

async function runTogether(
  node: ParaNode,
  input: string | undefined,
  scope: TaskScope,
  run: Execution,
): Promise<RunEnding> {
  const gate = gateOf(node.step.concurrency)
  const items = await Promise.all(
    node.children.map(async (child) => ({
      title: child.title,
      ...(await gate(() => runNode(child, input, scopeOf(child, node, scope, run.deps), run))),
    })),
  )
  const done = items.filter((item) => item.state === 'done')
  if (done.length === items.length) {
    const blocks = done.map(({ title, result }) => underHeading(title, result))
    return { state: 'done', result: joinBlocks(blocks) }
  }
  const failed = items.filter((item) => item.state === 'failed')
  if (run.signal.aborted || failed.length === 0) return { state: 'cancelled' }
  return { state: 'failed', problem: failed.map((item) => item.problem).join('\n') }
}

/** Each node's state at the start of a round. Only a saved result makes a task done. */
function startingNodes(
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
