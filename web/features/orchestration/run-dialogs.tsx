import type { VNode } from 'preact'
import type { RunHandle } from '../../../shared/features/orchestration/run-handle.ts'
import { useRelayBlocker, useRunnerBlocker } from '../../state/blockers.ts'
import { navigate, paths } from '../../state/router.ts'
import { useClient } from '../../state/session.ts'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import type { ReadField } from '../../ui/use-submit.ts'
import type { ListedRun } from './use-runs.ts'

export interface RunDialogProps {
  info: ListedRun
  handle: RunHandle
  onClose(): void
}

export function CancelDialog({ info, handle, onClose }: RunDialogProps): VNode {
  return (
    <FormDialog
      onClose={onClose}
      title="Cancel run"
      verb="Stop its agents"
      blocker={useRunnerBlocker(info.runner)}
      action={(_, closed) => handle.cancel(closed)}
    >
      <p>Topics that have finished keep their results, and you can resume the rest later.</p>
    </FormDialog>
  )
}

export function ResumeDialog({ info, handle, onClose }: RunDialogProps): VNode {
  const resume = (field: ReadField, closed: AbortSignal): Promise<unknown> =>
    handle.resume({ timeoutSeconds: Number(field('minutes')) * 60 || undefined }, closed)
  return (
    <FormDialog
      onClose={onClose}
      title="Resume run"
      verb="Resume"
      blocker={useRunnerBlocker(info.runner)}
      action={resume}
    >
      <p>Topics that have finished keep their results. The others start afresh.</p>
      <Field label="Minutes for each topic" hint="Leave it empty to keep the run's own limits.">
        {(control) => (
          <input {...control} name="minutes" type="number" min="1" placeholder="Optional" />
        )}
      </Field>
    </FormDialog>
  )
}

export function DeleteRunDialog({ info, handle, onClose }: RunDialogProps): VNode {
  const client = useClient()
  async function remove(): Promise<void> {
    await client.deleteTopic(handle.topic.id)
    navigate(paths.runs, { replace: true })
  }
  return (
    <FormDialog
      onClose={onClose}
      title="Delete run"
      verb="Delete"
      destructive
      blocker={useRelayBlocker()}
      action={remove}
    >
      <p>
        <strong>{info.title}</strong> goes from every device for good, with its result and the
        topics that have left the list. Agents at work on it are stopped. Its files are untouched.
      </p>
    </FormDialog>
  )
}
