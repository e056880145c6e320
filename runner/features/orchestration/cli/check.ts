import { checkRun } from '../../../../shared/features/orchestration/client.ts'
import type { Orchestration } from '../../../../shared/features/orchestration/plan.ts'
import type { PlanMistake } from '../../../../shared/features/orchestration/schema.ts'
import { isProblem } from '../../../../shared/protocol/problem.ts'
import { createAgents } from '../../../agents/index.ts'
import type { Context } from '../../../cli/action.ts'
import { withClient } from '../../../cli/connection.ts'
import { openHome } from '../../../cli/device.ts'
import { findRoot } from '../../../cli/root.ts'
import { readSettings } from '../../../settings/index.ts'
import { findMistakes } from '../check.ts'

/** Asks a runner. With none to ask, checks what it can against the root of this home. */
export async function checkPlan(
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
