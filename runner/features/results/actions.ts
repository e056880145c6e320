import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { testChanges } from '../../../shared/features/analysis/client.ts'
import { describeCoverage } from '../../../shared/features/analysis/describe.ts'
import type { ChangeTestRun } from '../../../shared/features/analysis/schema.ts'
import { runTests } from '../../../shared/features/results/client.ts'
import type { ControlResult } from '../../../shared/protocol/controls.ts'
import {
  describeEvaluation,
  describeFailures,
  withSideOutput,
} from '../../../shared/protocol/describe-error.ts'
import { describeMismatch } from '../../../shared/protocol/describe-mismatch.ts'
import type { TestRun } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Context, EXIT_INTERRUPTED } from '../../cli/action.ts'
import { withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { promptText } from '../../cli/prompt-text.ts'
import { LiveOutput } from '../../cli/terminal/live-output.ts'
import type { Output } from '../../cli/terminal/output.ts'
import { neutralise } from '../../cli/terminal/text.ts'

export async function evaluate(
  context: Context,
  name: string,
  code: string,
  options: { timeout?: number },
): Promise<void> {
  const { out } = context
  const source = await promptText(code)
  return withTopic(context, name, async (open) => {
    const running = control(open, 'evaluate', { source, timeoutSeconds: options.timeout })
    printEvaluation(out, await new LiveOutput(out.json).during('Evaluating…', running))
  })
}

/** Throws after printing an error, so that the command exits with 1. */
function printEvaluation(out: Output, result: ControlResult<'evaluate'>): void {
  out.result(result, neutralise(describeEvaluation(result)))
  if (result.truncated) out.note('It was too long, so this is only its beginning.')
  if (result.mismatch) out.note(describeMismatch(result.mismatch))
  if (result.failed) throw new Problem('failed', 'The evaluation failed.')
}

export function test(
  context: Context,
  name: string,
  targets: string[],
  { clean, changed, changedFirst }: { clean?: boolean; changed?: boolean; changedFirst?: boolean },
): Promise<void> {
  const { out } = context
  const ofChanges = changed || changedFirst
  if (ofChanges && (clean || targets.length > 0)) {
    const cause = "--changed and --changed-first choose the tests, and use the topic's image"
    throw new Problem('invalid', `${cause}. Name no tests, and leave out --clean.`)
  }
  return withTopic(context, name, async (open) => {
    const interrupt = new AbortController()
    // A second Ctrl-C finds no listener, and ends the command at once.
    process.once('SIGINT', () => interrupt.abort())
    const topic: Pick<TopicClient, 'control'> = {
      control: (name, params) => control(open, name, params),
    }
    try {
      const { signal } = interrupt
      const running = ofChanges
        ? testChanges(topic, { thenAll: changedFirst, signal })
        : runTests(topic, targets, signal, { clean })
      report(out, await new LiveOutput(out.json).during('Running the tests…', running))
    } catch (error) {
      if (!interrupt.signal.aborted) throw error
      out.error(error)
      process.exit(EXIT_INTERRUPTED)
    }
  })
}

function report(out: Output, run: TestRun | ChangeTestRun): void {
  const { ran, summary, failures, unlisted = 0, untested, mismatch, base } = run
  const lines = describeFailures(failures).map((failure) => out.paint.red(neutralise(failure)))
  if (unlisted > 0) lines.push(`And ${unlisted} more.`)
  const coverage = 'coverage' in run ? describeCoverage(run) : []
  const ending = [withSideOutput(summary, run), ...coverage].join('\n')
  out.result(run, [...lines, neutralise(ending)].join('\n'))
  if (base)
    out.note(`This was in a clean copy of ${neutralise(base)}, with only the topic's files loaded.`)
  if (ran > 0 && untested.length > 0) out.note(`No test ran in ${untested.join(', ')}.`)
  if (mismatch) {
    const remedy = base
      ? 'Put what is needed in the files, and run the tests again.'
      : 'See `pharo-relay sync status`, import or export, and run the tests again.'
    throw new Problem('conflict', `${describeMismatch(mismatch)}\n${remedy}`)
  }
  if (failures.length > 0) throw new Problem('failed', 'Not every test passed.')
  if (ran === 0)
    throw new Problem('notFound', 'No test ran. Name a package or a class that has some.')
}
