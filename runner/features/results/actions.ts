import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { runTests } from '../../../shared/features/results/client.ts'
import { describeMismatch } from '../../../shared/protocol/describe-mismatch.ts'
import { describeFailure, type TestRun } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Context, EXIT_INTERRUPTED } from '../../cli/action.ts'
import { withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { LiveOutput } from '../../cli/terminal/live-output.ts'
import type { Output } from '../../cli/terminal/output.ts'
import { neutralise } from '../../cli/terminal/text.ts'

export function test(
  context: Context,
  name: string,
  targets: string[],
  options: { clean?: boolean },
): Promise<void> {
  const { out } = context
  return withTopic(context, name, async (open) => {
    const interrupt = new AbortController()
    // A second Ctrl-C finds no listener, and ends the command at once.
    process.once('SIGINT', () => interrupt.abort())
    const topic: Pick<TopicClient, 'control'> = {
      control: (name, params) => control(open, name, params),
    }
    try {
      const running = runTests(topic, targets, interrupt.signal, options)
      report(out, await new LiveOutput(out.json).during('Running the tests…', running))
    } catch (error) {
      if (!interrupt.signal.aborted) throw error
      out.error(error)
      process.exit(EXIT_INTERRUPTED)
    }
  })
}

function report(out: Output, run: TestRun): void {
  const { ran, summary, failures, unlisted = 0, untested, mismatch, base } = run
  const lines = failures.map((failure) => out.paint.red(neutralise(describeFailure(failure))))
  if (unlisted > 0) lines.push(`And ${unlisted} more.`)
  out.result(run, [...lines, neutralise(summary)].join('\n'))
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
