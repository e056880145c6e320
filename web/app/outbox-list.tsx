import './outbox-list.css'
import type { VNode } from 'preact'
import { describeAction, type PendingCommand } from '../../shared/client/topic/pending.ts'
import { useClient } from '../state/session.ts'
import { PENDING_LABELS } from '../transcript/pending-prompts.tsx'
import { Button } from '../ui/button.tsx'
import { attempt } from '../ui/toast.tsx'

/** Unsent commands of all topics. For a deleted topic, this is the only place that shows them. */
export function OutboxList({ commands }: { commands: readonly PendingCommand[] }): VNode {
  return (
    <section class="outbox" aria-label="Outbox">
      <h2>Outbox</h2>
      <ul class="plain-list">
        {commands.map((command) => (
          <Unsent key={command.id} command={command} />
        ))}
      </ul>
    </section>
  )
}

function Unsent({
  command: { id, topic, action, state, reason },
}: {
  command: PendingCommand
}): VNode {
  const client = useClient()
  const title = client.allTopics.value.find((each) => each.id === topic)?.title
  const text = describeAction(action)
  return (
    <li>
      <p class="outbox-text plain-text">{text}</p>
      {reason && <p class="outbox-reason">{reason}</p>}
      <div class="outbox-note">
        <span class="truncate">
          {title ? `${PENDING_LABELS[state]} · ${title}` : PENDING_LABELS[state]}
        </span>
        {action.type === 'prompt' && (
          <Button
            variant="quiet"
            onClick={() => attempt(() => navigator.clipboard.writeText(text))}
          >
            Copy
          </Button>
        )}
        {state !== 'withdrawing' && (
          <Button variant="quiet" onClick={() => attempt(() => client.withdraw(id))}>
            Discard
          </Button>
        )}
      </div>
    </li>
  )
}
