import { checkRun } from '../../../shared/client/runs.ts'
import { outline } from '../../../shared/orchestration/outline.ts'
import type { Orchestration } from '../../../shared/protocol/orchestration.ts'
import { isProblem, messageOf } from '../../../shared/protocol/problem.ts'
import type { PlanMistake } from '../../../shared/protocol/run.ts'
import { createAgents } from '../../agents/index.ts'
import type { Context } from '../action.ts'
import { withClient } from '../connection.ts'
import { openHome } from '../device.ts'
import { findRoot } from '../root.ts'

/** Asks a runner. With none to ask, checks the agents against the root of this home. */
export async function findMistakes(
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
    return { mistakes: await agentMistakes(plan, root), byRunner: false }
  }
}

async function agentMistakes(plan: Orchestration, root: string): Promise<PlanMistake[]> {
  const agents = createAgents({ root })
  const mistakes: PlanMistake[] = []
  for (const { type, path, title, agent } of outline(plan)) {
    if (type !== 'task') continue
    const message =
      agent === undefined
        ? `"${title}" has no agent. Set "agent" on it, or on a step around it.`
        : await agents.resolve(agent).then(() => undefined, messageOf)
    if (message) mistakes.push({ path, key: 'agent', message })
  }
  return mistakes
}
