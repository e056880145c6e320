// The runner's side of PharoRelay-Scripting. A script arrives as a plan, and becomes an ordinary run.

import * as z from 'zod/mini'
import {
  checkRun,
  listRuns,
  openRun,
  PlanRefusal,
  startRun,
} from '../../../../shared/features/orchestration/client.ts'
import { Orchestration } from '../../../../shared/features/orchestration/plan.ts'
import { resolvePlan, tasksOf } from '../../../../shared/features/orchestration/resolve.ts'
import { hasEnded, type RunHandle } from '../../../../shared/features/orchestration/run-handle.ts'
import { NodePath, type Run } from '../../../../shared/features/orchestration/schema.ts'
import { Id } from '../../../../shared/protocol/primitives.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { describeForApproval, isTimeout, resultOfPart } from '../../orchestration/index.ts'
import { type CallContext, type Calls, type Consent, defineCall } from '../call.ts'

interface Failure {
  readonly path: string
  readonly problem: string
  readonly timedOut: boolean
  /** Tells a task's second failure from its first. */
  readonly attempt: number
}

const OfPlan = z.object({ plan: Orchestration })
const OfRun = z.object({ run: Id })
const OfPart = z.extend(OfRun, { path: NodePath })

export const scriptingCalls: Calls = {
  'scripts.check': defineCall({
    params: OfPlan,
    agents: 'allow',
    run: ({ plan }, context) => refuseMistakes(plan, context),
  }),
  'scripts.start': defineCall({
    params: OfPlan,
    async agents({ plan }, context) {
      await refuseMistakes(plan, context)
      const title = `Start the run "${plan.name ?? 'orchestration'}"?`
      return { title, details: await describeForApproval(plan) }
    },
    async run({ plan }, { client: connect, signal }) {
      const client = await connect()
      const handle = await startRun(client, plan, { runner: client.device.id, signal })
      handle.close()
      // The calls that follow look for the run in the list.
      await client.until(() => listRuns(client).some(({ id }) => id === handle.id), signal)
      return handle.id
    },
  }),
  'scripts.wait': defineCall({
    params: OfRun,
    agents: 'allow',
    run: ({ run }, context) =>
      withRun(run, context, async (handle) => {
        const ended = await handle.ended(context.signal)
        return { state: ended.state, round: ended.round, failures: failuresOf(ended) }
      }),
  }),
  'scripts.failures': defineCall({
    params: OfRun,
    agents: 'allow',
    run: ({ run }, context) => withRun(run, context, (_, now) => failuresOf(now)),
  }),
  'scripts.state': defineCall({
    params: OfPart,
    agents: 'allow',
    run: ({ run, path }, context) =>
      withRun(run, context, (_, { state, nodes }) =>
        path === '' ? state : (nodes.find((node) => node.path === path)?.state ?? 'waiting'),
      ),
  }),
  'scripts.result': defineCall({
    params: OfPart,
    agents: 'allow',
    run: ({ run, path }, context) =>
      withRun(run, context, (_, { nodes }) =>
        resultOfPart(context.runner.dataDir, { id: run, nodes }, path),
      ),
  }),
  'scripts.resume': defineCall({
    // Only the plan's limits are used. The run keeps the prompts with which it started.
    params: z.extend(OfPart, OfPlan.shape),
    agents: ({ run }, context) => question('Resume', run, context),
    run: ({ run, path, plan }, context) =>
      withRun(run, context, async (handle, now) => {
        if (!isResumable(now)) return
        await handle.resume({ path, limits: limitsOf(plan) }, context.signal)
        // A wait that follows must not see the ending of the round before.
        await handle.ready(context.signal)
      }),
  }),
  'scripts.cancel': defineCall({
    params: OfRun,
    agents: ({ run }, context) => question('Cancel', run, context),
    run: ({ run }, context) =>
      withRun(run, context, async (handle, now) => {
        if (!hasEnded(now)) await handle.cancel(context.signal)
      }),
  }),
}

async function refuseMistakes(plan: Orchestration, context: CallContext): Promise<void> {
  const client = await context.client()
  const mistakes = await checkRun(client, plan, { runner: client.device.id })
  if (mistakes.length > 0) throw new PlanRefusal(mistakes)
}

async function withRun<T>(
  id: string,
  context: CallContext,
  use: (handle: RunHandle, now: Run, title: string) => T | Promise<T>,
): Promise<T> {
  const client = await context.client()
  const info = listRuns(client).find((each) => each.id === id)
  if (!info) {
    throw new Problem('notFound', `The run ${id} has been deleted. Run the script again.`)
  }
  const handle = openRun(client, info)
  try {
    return await use(handle, await handle.ready(context.signal), info.title)
  } finally {
    handle.close()
  }
}

/** It is asked in any state of the run, since that may change before the call runs. */
function question(verb: string, id: string, context: CallContext): Promise<Consent> {
  return withRun(id, context, (_, { nodes }, title) => ({
    title: `${verb} the run "${title}"?`,
    details: nodes
      .filter(({ type }) => type === 'task')
      .map((task) => `${task.title}: ${task.state}`)
      .join('\n'),
  }))
}

const isResumable = (run: Run): boolean => hasEnded(run) && run.state !== 'done'

function limitsOf(plan: Orchestration): Record<string, number> {
  return Object.fromEntries(
    tasksOf(resolvePlan(plan)).flatMap(({ path, values: { timeoutSeconds } }) =>
      timeoutSeconds === undefined ? [] : [[path, timeoutSeconds]],
    ),
  )
}

/** A run that failed between two tasks, as when the runner stops, gives one failure at its top. */
function failuresOf({ state, nodes, problem = 'The run failed.', round }: Run): Failure[] {
  const failures = nodes
    .filter((node) => node.type === 'task' && node.state === 'failed')
    .map((task) => ({
      path: task.path,
      problem: `“${task.title}” failed: ${task.problem}`,
      timedOut: isTimeout(task.problem),
      attempt: task.attempts ?? 0,
    }))
  if (failures.length > 0 || state !== 'failed') return failures
  return [{ path: '', problem, timedOut: false, attempt: round }]
}
