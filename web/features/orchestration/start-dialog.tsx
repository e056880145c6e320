import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import type { RunnerInfo } from '../../../shared/client/workspace/workspace-view.ts'
import { startRun } from '../../../shared/features/orchestration/client.ts'
import { allowsAll, outline } from '../../../shared/features/orchestration/outline.ts'
import type { Orchestration } from '../../../shared/features/orchestration/plan.ts'
import { writeLocal } from '../../platform/local-text.ts'
import { LAST_RUNNER, NoRunner, useRunnerField } from '../../runners/runner-field.tsx'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { navigate, path, paths } from '../../state/router.ts'
import { useClient } from '../../state/session.ts'
import { Activity } from '../../ui/activity.tsx'
import { AsyncAction, type AsyncActionState } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Field } from '../../ui/field.tsx'
import { Form } from '../../ui/form.tsx'
import { Notice } from '../../ui/notice.tsx'
import type { ReadField } from '../../ui/use-submit.ts'
import { ApprovalsNotice } from './approvals-notice.tsx'
import { RunTree } from './run-tree.tsx'

const EXAMPLE = `steps:
  - para:
      - title: Review the tests
      - title: Review the comments
  - title: Sum up the reviews`

export function StartDialog({ onClose }: { onClose(): void }): VNode {
  const { runner, runnerField } = useRunnerField()
  return (
    <Dialog title="New run" onClose={onClose}>
      <div class="stack">
        {runnerField}
        {runner ? <RunnerFiles key={runner.id} runner={runner} /> : <NoRunner />}
      </div>
    </Dialog>
  )
}

function RunnerFiles({ runner }: { runner: RunnerInfo }): VNode {
  const blocker = useRunnerBlocker(runner.id)
  return blocker ? <Notice tone="warning">{blocker}</Notice> : <FileChoice runner={runner} />
}

/** Queries again whenever `inputs` change, and never shows the answer for earlier inputs. */
function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): AsyncActionState<T> {
  const task = useMemo(() => new AsyncAction<T>(), inputs)
  useEffect(() => void task.run(ask), [task])
  return task.state.value
}

function FileChoice({ runner }: { runner: RunnerInfo }): VNode {
  const client = useClient()
  const looks = useSignal(0)
  const chosen = useSignal('')
  const { value: files, error } = useAnswer(
    () => client.query(runner.id, 'runFiles', {}),
    [looks.value],
  )
  const again = (
    <Button icon="refresh" onClick={() => looks.value++}>
      Look again
    </Button>
  )
  if (error) return <PlanErrors text={error} again={again} />
  if (!files) return <Activity label="Looking for files…" />
  const file = files.includes(chosen.value) ? chosen.value : files[0]
  if (file === undefined) {
    return (
      <>
        <p>
          There is no orchestration file in <code>{runner.root}</code> yet. Ask an agent to write
          one, or save this there as <code>review.yaml</code>:
        </p>
        <pre class="run-example">{`agent: ${agentOf(runner)}\n${EXAMPLE}`}</pre>
        {again}
      </>
    )
  }
  return (
    <>
      <Field label="File" hint={`In ${runner.root}`}>
        {(control) => (
          <select
            {...control}
            value={file}
            onChange={(event) => (chosen.value = event.currentTarget.value)}
          >
            {files.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        )}
      </Field>
      <FilePreview key={file} runner={runner.id} file={file} again={again} />
    </>
  )
}

function agentOf({ agents }: RunnerInfo): string {
  return agents.find(({ installed }) => installed)?.name ?? 'claude'
}

function FilePreview({
  runner,
  file,
  again,
}: {
  runner: string
  file: string
  again: VNode
}): VNode {
  const client = useClient()
  const { value: plan, error } = useAnswer(() => client.query(runner, 'readRunFile', { file }), [])
  if (error) return <PlanErrors text={error} again={again} />
  return plan ? <StartForm runner={runner} plan={plan} /> : <Activity label="Reading the file…" />
}

function PlanErrors({ text, again }: { text: string; again: VNode }): VNode {
  return (
    <>
      <Failure error={text} />
      {again}
    </>
  )
}

/** Starts the plan that it shows, even if the file has changed since. */
function StartForm({ runner, plan }: { runner: string; plan: Orchestration }): VNode {
  const client = useClient()
  async function start(_: ReadField, signal: AbortSignal): Promise<void> {
    const run = await startRun(client, plan, { runner, signal })
    run.close()
    writeLocal(LAST_RUNNER, runner)
    // The run may reach the topic list a moment after the runner has answered.
    await client.until(
      () => client.hiddenTopics.value.some(({ id, progress }) => id === run.topic.id && progress),
      signal,
    )
    if (path.peek() === paths.runs) navigate(paths.run(run.id))
  }
  return (
    <Form verb="Start run" action={start}>
      <RunTree nodes={outline(plan)} preview />
      {allowsAll(plan) && <ApprovalsNotice />}
    </Form>
  )
}
