import type { VNode } from 'preact'
import type { PendingPrompt } from '../../shared/client/pending.ts'
import { useOpenTopic } from '../topic/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { Notice } from '../ui/notice.tsx'
import { attempt } from '../ui/toast.tsx'

const LABELS: Record<PendingPrompt['state'], string> = {
  sending: 'Sending…',
  queued: 'Queued',
  taken: 'Taken',
  refused: 'Not sent',
}

export function PendingPrompts(): VNode | null {
  const pending = useOpenTopic().topic.pending.value
  if (pending.length === 0) return null
  return (
    <ul class="plain-list stack" aria-label="Pending prompts">
      {pending.map((each) => (
        <Pending key={each.id} pending={each} />
      ))}
    </ul>
  )
}

function Pending({ pending: { id, prompt, state, reason } }: { pending: PendingPrompt }): VNode {
  const { topic, draft } = useOpenTopic()
  async function takeBack(): Promise<void> {
    await topic.withdraw(id)
    draft.append(prompt.text)
  }
  return (
    <li class="prompt" data-state={state}>
      <p class="bubble plain-text">{prompt.text}</p>
      {reason && (
        <Notice tone="danger" role="alert">
          {reason}
        </Notice>
      )}
      <div class="prompt-note">
        <span role="status">{LABELS[state]}</span>
        {(state === 'queued' || state === 'refused') && (
          <>
            <Button variant="quiet" onClick={() => attempt(takeBack)}>
              Edit
            </Button>
            <Button variant="quiet" onClick={() => attempt(() => topic.withdraw(id))}>
              Remove
            </Button>
          </>
        )}
      </div>
    </li>
  )
}
