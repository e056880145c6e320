import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { PendingPrompt } from '../../shared/client/topic/pending.ts'
import { SentFiles } from '../attachments/lazy.tsx'
import { useOpenTopic } from '../topic/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { lazy } from '../ui/lazy.tsx'
import { Notice } from '../ui/notice.tsx'
import { attempt } from '../ui/toast.tsx'
import { PromptBubble } from './prompt-bubble.tsx'

const LABELS: Record<PendingPrompt['state'], string> = {
  sending: 'Sending…',
  queued: 'Queued',
  taken: 'Taken',
  refused: 'Not sent',
}

const EditPrompt = lazy(
  async () => (await import('../composer/edit-prompt.tsx')).EditPrompt,
  () => null,
)

export function PendingPrompts(): VNode {
  const pending = useOpenTopic().topic.pending.value
  // Held here, so that what is being typed outlasts a prompt that the runner takes.
  const editing = useSignal<PendingPrompt | undefined>(undefined)
  return (
    <>
      {pending.length > 0 && (
        <ul class="plain-list stack" aria-label="Pending prompts">
          {pending.map((each) => (
            <Pending key={each.id} pending={each} onEdit={() => (editing.value = each)} />
          ))}
        </ul>
      )}
      {editing.value && (
        <EditPrompt pending={editing.value} onClose={() => (editing.value = undefined)} />
      )}
    </>
  )
}

function Pending({ pending, onEdit }: { pending: PendingPrompt; onEdit(): void }): VNode {
  const { topic } = useOpenTopic()
  const { id, prompt, state, reason } = pending
  const running = topic.head.value.card?.turn !== undefined
  return (
    <li class="prompt" data-state={state}>
      <PromptBubble text={prompt.text} />
      {prompt.attachments && <SentFiles attachments={prompt.attachments} />}
      {reason && (
        <Notice tone="danger" role="alert">
          {reason}
        </Notice>
      )}
      <div class="prompt-note">
        <span role="status">{LABELS[state]}</span>
        {(state === 'queued' || state === 'refused') && (
          <>
            <Button variant="quiet" onClick={onEdit}>
              Edit
            </Button>
            <Button variant="quiet" onClick={() => attempt(() => topic.withdraw(id))}>
              Remove
            </Button>
          </>
        )}
        {state === 'queued' && running && (
          <Button variant="quiet" onClick={() => attempt(() => topic.hurry(pending))}>
            Send now
          </Button>
        )}
      </div>
    </li>
  )
}
