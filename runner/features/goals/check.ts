import type { GoalCheck } from '../../../shared/features/goals/schema.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import type { Settings } from '../../settings/index.ts'
import { Overdue, withDeadline } from './deadline.ts'
import { type GoalFacts, runLocalCommand } from './local-command.ts'
import { type CheckParts, type CheckVerdict, checkTests, PASSED } from './test-check.ts'

export function commandNamed(name: string, { goalChecks }: Settings): readonly string[] {
  const command = Object.hasOwn(goalChecks, name) ? goalChecks[name] : undefined
  if (command) return command
  const known = Object.keys(goalChecks).join(', ') || 'none'
  const remedy = "Add it to `goalChecks` in the runner's ab-settings.json."
  throw new Problem('notFound', `There is no check "${name}" (known: ${known}). ${remedy}`)
}

/** Checks a goal that the agent reports as achieved. Rejects only if `outer` aborts. */
export async function runCheck(
  parts: CheckParts,
  { packages = [], command, clean }: GoalCheck,
  facts: GoalFacts,
  outer: AbortSignal,
): Promise<CheckVerdict> {
  const { topic } = parts
  try {
    const settings = await topic.settings()
    const limits = { clock: topic.clock, seconds: settings.goalCheckTimeoutSeconds, outer }
    if (packages.length > 0) {
      const tests = await checkTests(parts, { patterns: packages, clean }, limits)
      if (tests.outcome !== 'passed') return tests
    }
    if (!command) return PASSED
    return await withDeadline(limits, async (signal) => {
      const { outcome, report } = await runLocalCommand(
        commandNamed(command, settings),
        facts,
        signal,
      )
      if (outcome === 'succeeded') return PASSED
      const why = `The command "${command}" ${report}`
      return { outcome: outcome === 'failed' ? 'failed' : 'unchecked', why }
    })
  } catch (error) {
    outer.throwIfAborted()
    if (!(error instanceof Overdue)) return { outcome: 'unchecked', why: messageOf(error) }
    return { outcome: 'failed', why: `The check did not end. ${error.message}` }
  }
}
