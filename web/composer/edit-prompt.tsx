import type { VNode } from 'preact'
import { type PendingPrompt, reworded } from '../../shared/client/topic/pending.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Field } from '../ui/field.tsx'
import { FormDialog } from '../ui/form.tsx'
import { Notice } from '../ui/notice.tsx'
import type { ReadField } from '../ui/use-submit.ts'

interface Props {
  pending: PendingPrompt
  onClose(): void
}

export function EditPrompt({ pending, onClose }: Props): VNode {
  const { topic } = useOpenTopic()
  const waiting = topic.pending.value.find(
    ({ id, state }) => id === pending.id && state !== 'taken',
  )
  function save(field: ReadField): void {
    if (waiting) topic.edit(waiting, field('text'))
    else topic.send(reworded(pending.prompt, field('text')))
  }
  const verb = waiting ? 'Save' : 'Send as a new prompt'
  return (
    <FormDialog title="Edit the prompt" verb={verb} action={save} onClose={onClose}>
      <Field label="Prompt">
        {(control) => (
          <textarea
            {...control}
            name="text"
            rows={6}
            defaultValue={pending.prompt.text}
            autofocus
          />
        )}
      </Field>
      {!waiting && (
        <Notice tone="warning" role="alert">
          This prompt has left the queue meanwhile. Your text can go as a new one.
        </Notice>
      )}
    </FormDialog>
  )
}
