import type { VNode } from 'preact'
import type { RunHandle } from '../../shared/client/features/run-handle.ts'
import { navigate, paths } from '../app/router.ts'
import { useClient } from '../app/session.ts'
import { FormDialog } from '../runners/runner-form-dialog.tsx'
import { Field } from '../ui/field.tsx'
import type { ListedRun } from './use-runs.ts'

export interface RunDialogProps {
  info: ListedRun
  handle: RunHandle
  onClose(): void
}

export function CancelDialog({ handle, ...props }: RunDialogProps): VNode {
  return (
    <FormDialog
      {...props}
      title="Cancel run"
      verb="Stop its agents"
      needs="runner"
      action={() => handle.cancel()}
    >
      <p>Topics that have finished keep their results, and you can resume the rest later.</p>
    </FormDialog>
  )
}

export function ResumeDialog({ handle, ...props }: RunDialogProps): VNode {
  const resume = (field: (name: string) => string): Promise<unknown> =>
    handle.resume({ timeoutSeconds: Number(field('minutes')) * 60 || undefined })
  return (
    <FormDialog {...props} title="Resume run" verb="Resume" needs="runner" action={resume}>
      <p>Topics that have finished keep their results. The others start afresh.</p>
      <Field label="Minutes for each topic" hint="Leave it empty to keep the run's own limits.">
        {(control) => (
          <input {...control} name="minutes" type="number" min="1" placeholder="Optional" />
        )}
      </Field>
    </FormDialog>
  )
}

export function DeleteDialog({ info, handle, onClose }: RunDialogProps): VNode {
  const client = useClient()
  async function remove(): Promise<void> {
    await client.deleteTopic(handle.topic.id)
    navigate(paths.runs, { replace: true })
  }
  return (
    <FormDialog info={info} onClose={onClose} title="Delete run" verb="Delete" action={remove}>
      <p>
        <strong>{info.title}</strong> goes from every device for good, with its result and the
        topics that have left the list. Agents at work on it are stopped. Its files are untouched.
      </p>
    </FormDialog>
  )
}
