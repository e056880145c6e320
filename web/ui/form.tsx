import type { ComponentChildren, TargetedEvent, VNode } from 'preact'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'
import { Failure } from './failure.tsx'
import { Notice } from './notice.tsx'
import { type FormAction, type ReadField, useSubmit } from './use-submit.ts'

interface FormProps {
  /** The button's label. */
  verb: string
  /** Marks an action that cannot be undone. */
  destructive?: boolean
  /** Why it cannot be submitted now. */
  blocker?: string
  action: FormAction
  /** Gets the `input` and `change` events of all fields. */
  onEdit?(event: TargetedEvent<HTMLFormElement>): void
  children: ComponentChildren
}

/** The body of a dialog: fields, and one button that stays in sight with whatever went wrong. */
export function Form({ verb, destructive, blocker, action, onEdit, children }: FormProps): VNode {
  const { busy, error, onSubmit } = useSubmit(action)
  return (
    <form class="stack" onSubmit={onSubmit} onInput={onEdit} onChange={onEdit}>
      {children}
      <div class="dialog-footer">
        {blocker && (
          <Notice tone="warning" role="status">
            {blocker}
          </Notice>
        )}
        <Failure error={error} />
        <Button
          type="submit"
          variant={destructive ? 'danger' : 'primary'}
          icon={busy ? 'spinner' : undefined}
          disabled={busy || blocker !== undefined}
        >
          {verb}
        </Button>
      </div>
    </form>
  )
}

export interface FormDialogProps extends FormProps {
  title: string
  onClose(): void
}

/** A dialog that does one thing, and closes once that is done. */
export function FormDialog({ title, onClose, action, ...form }: FormDialogProps): VNode {
  async function actAndClose(field: ReadField, closed: AbortSignal): Promise<void> {
    await action(field, closed)
    if (!closed.aborted) onClose()
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <Form {...form} action={actAndClose} />
    </Dialog>
  )
}
