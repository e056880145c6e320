import type { GoalCheck } from '../../../shared/protocol/goal.ts'
import { isProblem, messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import type { Image } from '../../image/types.ts'
import type { Settings } from '../../settings/index.ts'
import type { TopicSync } from '../sync/topic-sync.ts'
import { Overdue, withDeadline } from './deadline.ts'
import { type GoalFacts, runLocalCommand } from './local-command.ts'

export type CheckVerdict =
  | { readonly outcome: 'passed' }
  /** `failed` is for the agent to put right; `unchecked` needs a person. */
  | { readonly outcome: 'failed' | 'unchecked'; readonly why: string }

const PASSED: CheckVerdict = { outcome: 'passed' }

export function commandNamed(name: string, { goalChecks }: Settings): readonly string[] {
  const command = Object.hasOwn(goalChecks, name) ? goalChecks[name] : undefined
  if (command) return command
  const known = Object.keys(goalChecks).join(', ') || 'none'
  const remedy = "Add it to `goalChecks` in the runner's ab-settings.json."
  throw new Problem('notFound', `There is no check "${name}" (known: ${known}). ${remedy}`)
}

/** Tests a claim. Rejects only if `outer` aborts. */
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
    return await withDeadline(limits, async (signal) => {
      const tests =
        packages.length > 0 ? await unlessAborted(runSuites(parts, packages), signal) : PASSED
      if (tests.outcome !== 'passed' || !command) return tests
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
async function runSuites(parts: TopicSync, patterns: readonly string[]): Promise<CheckVerdict> {
  const image = await parts.binding.use()
  const sync = await parts.folder()
  const own = parts.topic.card().packages
  try {
    const scope = own.length > 0 ? [...own, ...patterns] : []
    const { paused } = await sync.status(scope)
    if (paused) return { outcome: 'unchecked', why: `Sync is paused. ${paused}` }
    await sync.apply('import', scope)
    const faults = await faultsOf(image, patterns)
    return faults.length === 0 ? PASSED : { outcome: 'failed', why: faults.join('\n') }
  } catch (error) {
    // Code that does not load is the agent's to mend; a lost image or a conflict is not.
    if (isProblem(error, 'offline') || isProblem(error, 'conflict')) throw error
    return { outcome: 'failed', why: messageOf(error) }
  }
}

async function faultsOf(image: Image, patterns: readonly string[]): Promise<string[]> {
  const loaded = await image.packages()
  const faults: string[] = []
  for (const pattern of patterns) {
    let ranAny = false
    for (const name of loaded.filter((each) => matchesAny([pattern], each))) {
      const { ran, summary, failures } = await image.runTests({ package: name })
      ranAny ||= ran > 0
      if (failures.length > 0) faults.push(`${name}: ${summary}`)
      for (const { kind, test, message } of failures) {
        faults.push(`${kind}: ${test}${message ? `: ${message}` : ''}`)
      }
    }
    if (!ranAny) faults.push(`The image has no tests in ${pattern}.`)
  }
  return faults
}
