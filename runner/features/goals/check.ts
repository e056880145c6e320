import type { GoalCheck } from '../../../shared/features/goals/schema.ts'
import { describeMismatch } from '../../../shared/protocol/describe-mismatch.ts'
import { describeFailure, type TestRun } from '../../../shared/protocol/image.ts'
import { isProblem, messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import type { Settings } from '../../settings/index.ts'
import { inTurn, runTopicTests, type TopicCode, topicCodeOf } from '../results/index.ts'
import type { TopicSync } from '../sync/index.ts'
import { Overdue, withDeadline } from './deadline.ts'
import { type GoalFacts, runLocalCommand } from './local-command.ts'

export type CheckVerdict =
  | { readonly outcome: 'passed' }
  /** The agent can fix `failed`. `unchecked` needs a person. */
  | { readonly outcome: 'failed' | 'unchecked'; readonly why: string }

const PASSED: CheckVerdict = { outcome: 'passed' }
const STALE_REMEDY =
  'Tests count only where image and files agree. Put what is needed in the files.'

export function commandNamed(name: string, { goalChecks }: Settings): readonly string[] {
  const command = Object.hasOwn(goalChecks, name) ? goalChecks[name] : undefined
  if (command) return command
  const known = Object.keys(goalChecks).join(', ') || 'none'
  const remedy = "Add it to `goalChecks` in the runner's ab-settings.json."
  throw new Problem('notFound', `There is no check "${name}" (known: ${known}). ${remedy}`)
}

/** Checks a goal that the agent reports as achieved. Rejects only if `outer` aborts. */
export async function runCheck(
  parts: TopicSync,
  { packages = [], command }: GoalCheck,
  facts: GoalFacts,
  outer: AbortSignal,
): Promise<CheckVerdict> {
  const { topic } = parts
  try {
    const settings = await topic.settings()
    const limits = { clock: topic.clock, seconds: settings.goalCheckTimeoutSeconds, outer }
    if (packages.length > 0) {
      const code = await topicCodeOf(parts)
      // The wait for another topic's turn does not count towards the deadline.
      const run = (): Promise<CheckVerdict> =>
        withDeadline(limits, (signal) =>
          unlessAborted(runSuites(parts, code, packages, signal), signal),
        )
      const tests = await inTurn(code, run, outer)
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

/** Imports first, so that the tests see what the agent wrote to the files. */
async function runSuites(
  parts: TopicSync,
  code: TopicCode,
  patterns: readonly string[],
  signal: AbortSignal,
): Promise<CheckVerdict> {
  const sync = await parts.folder()
  const packages = code.packages.length > 0 ? [...code.packages, ...patterns] : []
  try {
    const { paused } = await sync.status(packages)
    if (paused) return { outcome: 'unchecked', why: `Sync is paused. ${paused}` }
    signal.throwIfAborted()
    const { notLoaded = [] } = await sync.apply('import', packages)
    if (notLoaded.length > 0) {
      const lines = notLoaded.map(
        (each) => `${each.file}:${each.line}: ${each.name}: ${each.cause}`,
      )
      return { outcome: 'failed', why: ['The files did not load as written.', ...lines].join('\n') }
    }
    const targets = patterns.map((pattern) => ({ package: pattern }))
    return verdictOn(await runTopicTests({ ...code, packages }, targets, signal))
  } catch (error) {
    // The agent can fix code that does not load, but not a lost image or a conflict.
    if (isProblem(error, 'offline') || isProblem(error, 'conflict')) throw error
    return { outcome: 'failed', why: messageOf(error) }
  }
}

function verdictOn({ summary, failures, untested, mismatch }: TestRun): CheckVerdict {
  if (mismatch?.unknown !== undefined) {
    return { outcome: 'unchecked', why: describeMismatch(mismatch) }
  }
  const faults = [
    ...(mismatch ? [describeMismatch(mismatch), STALE_REMEDY] : []),
    ...untested.map((pattern) => `The image has no tests in ${pattern}.`),
    ...(failures.length > 0 ? [summary, ...failures.map(describeFailure)] : []),
  ]
  return faults.length === 0 ? PASSED : { outcome: 'failed', why: faults.join('\n') }
}
