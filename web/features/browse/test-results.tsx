import './test-results.css'
import type { VNode } from 'preact'
import { isPass, runTests } from '../../../shared/features/results/client.ts'
import { describeError } from '../../../shared/protocol/describe-error.ts'
import { describeMismatch } from '../../../shared/protocol/describe-mismatch.ts'
import type { TestRun, TestTarget } from '../../../shared/protocol/image.ts'
import { fenced } from '../../../shared/support/fenced.ts'
import { ErrorPlace, SideOutputView } from '../../code/error-report.tsx'
import { useImage } from '../../image/image-state.ts'
import { perTopic } from '../../state/per-topic.ts'
import { useAddToMessage } from '../../state/use-add-to-message.ts'
import { Activity } from '../../ui/activity.tsx'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { count } from '../../ui/count.ts'
import { WithCommands } from '../../ui/notice.tsx'
import { DebugTestButton } from '../debugger/index.tsx'

export const useTests = perTopic(({ topic }) => {
  const task = new AsyncAction<{ name: string; targets: TestTarget[]; report: TestRun }>()
  let stopping = new AbortController()
  return {
    task,
    run: (
      name: string,
      targets: TestTarget[],
      { importFirst = false, clean = false } = {},
    ): Promise<void> =>
      task.run(async () => {
        stopping = new AbortController()
        if (importFirst) await topic.control('sync', { direction: 'import' })
        if (stopping.signal.aborted) throw new Error('The tests were stopped.')
        return { name, targets, report: await runTests(topic, targets, stopping.signal, { clean }) }
      }),
    stop: (): void => stopping.abort(),
  }
})

export function RunAllTests(): VNode {
  const { task, run } = useTests()
  const { imageBlocker, runnerBlocker } = useImage()
  return (
    <div class="run-all-tests">
      <ControlButton
        variant="quiet"
        blocker={runnerBlocker}
        busy={task.state.value.busy}
        onClick={() => run('this topic', [], { clean: true })}
      >
        Run in a clean copy
      </ControlButton>
      <ControlButton
        variant="quiet"
        icon="play"
        blocker={imageBlocker}
        busy={task.state.value.busy}
        onClick={() => run('this topic', [])}
      >
        Run the topic's tests
      </ControlButton>
    </div>
  )
}

export function TestResults(): VNode | null {
  const { task, run, stop } = useTests()
  const { imageBlocker, runnerBlocker } = useImage()
  const { busy, value, error } = task.state.value
  if (busy) {
    return (
      <section class="test-results panel-row" aria-label="Test run">
        {runnerBlocker ? (
          <p class="meta">No result until the runner can be reached.</p>
        ) : (
          <Activity label="Running the tests…" />
        )}
        <Button variant="quiet" icon="stop" onClick={stop}>
          Stop
        </Button>
      </section>
    )
  }
  if (!value && !error) return null
  const { tone, text } = value ? verdictOn(value.report) : { tone: 'danger', text: 'No result' }
  const { clean, mismatch } = value?.report ?? {}
  return (
    <section class="test-results" aria-label="Test results" data-outcome={tone}>
      <div class="panel-row">
        <p role="status">
          <b data-tone={tone}>{text}</b>{' '}
          {value &&
            `in ${value.name}${clean ? ', in a clean copy of the image' : ''}${uncountedTests(value.report)}`}
          <WithCommands text={error ?? ''} />
        </p>
        <IconButton icon="close" label="Dismiss the results" onClick={() => task.dismiss()} />
      </div>
      {value && mismatch && (
        <div class="test-mismatch">
          <p class="plain-text" role="alert">
            <WithCommands text={describeMismatch(mismatch)} />
          </p>
          {!clean && mismatch.differences.some(({ cause }) => cause === 'files') && (
            <ControlButton
              blocker={imageBlocker}
              onClick={() => run(value.name, value.targets, { importFirst: true })}
            >
              Import and run again
            </ControlButton>
          )}
        </div>
      )}
      {value && <Failures report={value.report} />}
    </section>
  )
}

/** A run's verdict and failures, for a screen other than Browse. */
export function TestOutcome({ report }: { report: TestRun }): VNode {
  const { tone, text } = verdictOn(report)
  return (
    <div>
      <p role="status">
        <b data-tone={tone}>{text}</b>
        {uncountedTests(report)}
      </p>
      <Failures report={report} />
    </div>
  )
}

function Failures({ report }: { report: TestRun }): VNode {
  const { failures, unlisted = 0 } = report
  return (
    <>
      <ul class="plain-list">
        {failures.map((failure, index) => (
          <FailedTest key={index} failure={failure} />
        ))}
        {unlisted > 0 && <li class="hint">And {unlisted} more.</li>}
      </ul>
      <SideOutputView output={report} />
    </>
  )
}

function FailedTest({ failure }: { failure: TestRun['failures'][number] }): VNode {
  const { test, kind, message, stack = [], syntax } = failure
  const add = useAddToMessage()
  // SUnit prints `Sub(Super)>>#test` for an inherited test, and `>>#test(#n->2)` for a case.
  const mention = `@${test.replace(/(\(\w+\))?>>#(\w+).*/s, '>>$2')}`
  const outcome = `${kind === 'error' ? 'Error' : 'Failed'}${message ? `: ${message}` : ''}`
  const prompt = `${mention}\n${fenced(describeError(outcome, failure), 'text')}\n`
  return (
    <li>
      <div class="panel-row">
        <div>
          <code>{test}</code>
          <p class="hint plain-text">{outcome}</p>
        </div>
        <DebugTestButton test={test} id={failure.debugger} />
        <IconButton icon="at" label={`Add ${mention}`} onClick={() => add(prompt)} />
      </div>
      {(stack.length > 0 || syntax) && (
        <details class="test-place">
          <summary>Where</summary>
          <ErrorPlace report={failure} />
        </details>
      )}
    </li>
  )
}

function verdictOn(report: TestRun): { tone: string; text: string } {
  const { ran, passed, skipped, failures, stale } = report
  if (ran === 0 && failures.length === 0) {
    return { tone: stale ? 'warning' : 'muted', text: skipped ? 'No test ran' : 'No tests' }
  }
  const text = `${passed} of ${count(ran, 'test')} passed`
  if (isPass(report)) return { tone: 'success', text }
  if (failures.length > 0) return { tone: 'danger', text }
  return { tone: 'warning', text: `Stale: ${text}` }
}

function uncountedTests({ skipped, expectedFailures }: TestRun): string {
  const parts = [
    skipped && `${skipped} skipped`,
    expectedFailures && count(expectedFailures, 'expected failure'),
  ].filter(Boolean)
  return parts.length > 0 ? ` (${parts.join(', ')})` : ''
}
