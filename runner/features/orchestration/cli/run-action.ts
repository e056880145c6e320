import {
  checkRun,
  findRun,
  openRun,
  PlanRefusal,
  startRun,
} from '../../../../shared/features/orchestration/client.ts'
import { allowsAll, outline } from '../../../../shared/features/orchestration/outline.ts'
import type { Orchestration } from '../../../../shared/features/orchestration/plan.ts'
import type { PlanMistake } from '../../../../shared/features/orchestration/schema.ts'
import { isProblem, Problem } from '../../../../shared/protocol/problem.ts'
import { createAgents } from '../../../agents/index.ts'
import type { Context } from '../../../cli/action.ts'
import { withClient } from '../../../cli/connection.ts'
import { openHome } from '../../../cli/device.ts'
import { findRoot } from '../../../cli/root.ts'
import { readSettings } from '../../../settings/index.ts'
import { findMistakes } from '../check.ts'
import { type PlanFile, readPlanFile } from '../file/read.ts'
import { follow } from './follow.ts'
import { ALLOWS_ALL, treeLines } from './view.ts'

interface Flags {
  readonly check?: boolean
  readonly runner?: string
  readonly resume?: string
  readonly timeout?: number
}

/** The command's declaration has made sure of either a path or `--resume`. */
export async function runOrchestration(
  context: Context,
  path: string,
  flags: Flags,
): Promise<void> {
  if (flags.resume) return resume(context, flags.resume, flags.timeout)
  const file = await readPlanFile(path)
  return (flags.check ? check : start)(context, file, flags.runner)
}

function start(context: Context, file: PlanFile, runner?: string): Promise<void> {
  return follow(context, (client) =>
    startRun(client, file.plan, { runner }).catch((error: unknown) => {
      throw error instanceof PlanRefusal ? refusal(file, error.mistakes) : error
    }),
  )
}

function resume(context: Context, name: string, timeoutSeconds?: number): Promise<void> {
  return follow(context, async (client) => {
    const handle = openRun(client, findRun(client, name))
    if ((await handle.ready()).state === 'done') return handle
    // Only the runner knows whether a run is still going: it may just have been killed.
    await handle.resume({ timeoutSeconds }).catch((error: unknown) => {
      const canFollow = isProblem(error, 'conflict') && timeoutSeconds === undefined
      if (!canFollow) throw error
    })
    return handle
  })
}

async function check(context: Context, file: PlanFile, runner?: string): Promise<void> {
  const { out } = context
  const { mistakes, byRunner } = await checkPlan(context, file.plan, runner)
  if (mistakes.length > 0) throw refusal(file, mistakes)
  const nodes = outline(file.plan)
  out.result({ plan: file.plan, nodes, byRunner }, treeLines(nodes, out.paint).join('\n'))
  if (out.json) return
  if (allowsAll(file.plan)) out.note(ALLOWS_ALL)
  out.note(
    `No mistakes found.${byRunner ? '' : ' With no runner online, folders were not checked.'}`,
  )
}

function refusal(file: PlanFile, mistakes: readonly PlanMistake[]): Problem {
  const lines = new Set(mistakes.map((mistake) => file.locate(mistake)))
  return new Problem('invalid', [...lines].join('\n'))
}

/** Has a runner check the plan. If none is online, checks it against this home's root. */
async function checkPlan(
  context: Context,
  plan: Orchestration,
  runner: string | undefined,
): Promise<{ mistakes: PlanMistake[]; byRunner: boolean }> {
  try {
    const mistakes = await withClient(context, (client) => checkRun(client, plan, { runner }))
    return { mistakes, byRunner: true }
  } catch (error) {
    const hasNoRunner = isProblem(error, 'offline') || isProblem(error, 'notFound')
    if (runner !== undefined || !hasNoRunner) throw error
    const root = await findRoot(await openHome(context), {})
    const known = { agents: createAgents({ root }), settings: () => readSettings(root) }
    return { mistakes: await findMistakes(plan, known), byRunner: false }
  }
}
