import { checkGoalText } from '../../../shared/features/goals/client.ts'
import type { Orchestration } from '../../../shared/features/orchestration/plan.ts'
import { flatten, resolvePlan, tasksOf } from '../../../shared/features/orchestration/resolve.ts'
import type { PlanMistake } from '../../../shared/features/orchestration/schema.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { commandNamed } from '../goals/index.ts'
import type { Machine } from './machine.ts'

interface Known extends Pick<Machine, 'agents' | 'settings'> {
  /** Absent if there is no runner to say which directories it allows. */
  readonly directories?: Machine['directories']
}

/** The whole tree is one piece of the head, which must fit in a row. */
const MOST_STEPS = 500

/**
 * Finds the mistakes that only the runner can detect. Each is reported once, where it is written.
 */
export async function findMistakes(plan: Orchestration, machine: Known): Promise<PlanMistake[]> {
  const root = resolvePlan(plan)
  const nodes = flatten(root)
  if (nodes.length > MOST_STEPS) {
    return [{ path: '', message: `A run can have ${MOST_STEPS} steps at most. Split it in two.` }]
  }
  const settings = await machine.settings()
  const mistakes: PlanMistake[] = []
  async function test(path: string, key: string, check: () => unknown): Promise<void> {
    try {
      await check()
    } catch (error) {
      mistakes.push({ path, key, message: messageOf(error) })
    }
  }
  for (const { path, step } of nodes) {
    const { agent, dir } = step
    if (agent !== undefined) await test(path, 'agent', () => machine.agents.resolve(agent))
    if (dir !== undefined) await test(path, 'dir', () => machine.directories?.workplace(dir))
  }
  for (const { path, title, step, values } of tasksOf(root)) {
    const { goal, check } = step
    const command = check?.command
    if (values.agent === undefined) {
      mistakes.push({ path, message: `“${title}” has no agent. Set "agent" on it, or above it.` })
    }
    if (check && goal === undefined) {
      mistakes.push({ path, key: 'check', message: 'A check tests a goal. Add a "goal".' })
    }
    if (goal !== undefined) await test(path, 'goal', () => checkGoalText(goal))
    if (command) await test(path, 'check', () => commandNamed(command, settings))
  }
  return mistakes
}
