import './edit-prompt.css'
import type { VNode } from 'preact'
import { type PendingPrompt, reworded } from '../../shared/client/topic/pending.ts'
import { useOpenTopic } from '../topic/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Notice } from '../ui/notice.tsx'
import { useSubmit } from '../ui/use-submit.ts'

interface Props {
  pending: PendingPrompt
  onClose(): void
}

export function EditPrompt({ pending, onClose }: Props): VNode {
  const { topic } = useOpenTopic()
  const waiting = topic.pending.value.find(
    ({ id, state }) => id === pending.id && state !== 'taken',
  )
  const { error, onSubmit } = useSubmit(async (field) => {
    if (waiting) topic.edit(waiting, field('text'))
    else topic.send(reworded(pending.prompt, field('text')))
    onClose()
  })
  return (
    <Dialog title="Edit the prompt" onClose={onClose}>
      <form class="edit-prompt stack" onSubmit={onSubmit}>
        <textarea
          name="text"
          aria-label="Prompt"
          rows={6}
          defaultValue={pending.prompt.text}
          autofocus
        />
        {!waiting && (
          <Notice tone="warning" role="alert">
            This prompt has left the queue meanwhile. Your text can go as a new one.
          </Notice>
        )}
        {error && (
          <Notice tone="danger" role="alert">
            {error}
          </Notice>
        )}
        <Button type="submit" variant="primary">
          {waiting ? 'Save' : 'Send as a new prompt'}
        </Button>
      </form>
    </Dialog>
  )
}
