import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import {
  describeAction,
  type PendingCommand,
  type PendingPrompt,
  type PendingState,
} from '../../shared/client/topic/pending.ts'
import { LazySentFiles } from '../attachments/lazy.tsx'
import { useOpenTopic } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'
import { Button } from '../ui/button.tsx'
import { lazy } from '../ui/lazy.tsx'
import { Notice } from '../ui/notice.tsx'
import { attempt } from '../ui/toast.tsx'
import { PromptBubble } from './prompt-bubble.tsx'

export const PENDING_LABELS: Record<PendingState, string> = {
  sending: 'Sending…',
  failing: 'Failing, and being retried',
  queued: 'Queued',
  taken: 'Taken',
  withdrawing: 'Removing, unless it starts first',
  refused: 'Not sent',
}

const EditPrompt = lazy(
  async () => (await import('../composer/edit-prompt.tsx')).EditPrompt,
  () => null,
)

export function PendingPrompts(): VNode {
  const pending = useOpenTopic().topic.pending.value
  // The state is kept here, so that an edit survives when the runner takes its prompt.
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
      <WaitingCommands />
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
      {prompt.attachments && <LazySentFiles attachments={prompt.attachments} />}
      {reason && (
        <Notice tone="danger" role="alert">
          {reason}
        </Notice>
      )}
      <div class="prompt-note">
        <Status state={state} />
        {(state === 'queued' || state === 'refused') && (
          <Button variant="quiet" onClick={onEdit}>
            Edit
          </Button>
        )}
        {canTakeBack(state) && (
          <Button variant="quiet" onClick={() => attempt(() => topic.withdraw(id))}>
            Remove
          </Button>
        )}
        {state === 'queued' && running && topic.state.value.phase !== 'offline' && (
          <Button variant="quiet" onClick={() => attempt(() => topic.hurry(pending))}>
            Send now
          </Button>
        )}
      </div>
    </li>
  )
}

/** Delayed commands other than prompts. Answers are shown on their approvals instead. */
function WaitingCommands(): VNode | null {
  const { topic } = useOpenTopic()
  const isHeld = !useClient().isRunnerOnline(topic.runner) || topic.state.value.phase === 'offline'
  const commands = topic.waitingCommands.value.filter(
    ({ action: { type }, state }) =>
      (type === 'control' || type === 'cancel') && (isHeld || state === 'failing'),
  )
  if (commands.length === 0) return null
  return (
    <ul class="plain-list stack" aria-label="Waiting commands">
      {commands.map((command) => (
        <WaitingCommand key={command.id} command={command} />
      ))}
    </ul>
  )
}

function WaitingCommand({
  command: { id, action, state, reason },
}: {
  command: PendingCommand
}): VNode {
  const { topic } = useOpenTopic()
  return (
    <li class="prompt" data-state={state}>
      <PromptBubble text={describeAction(action)} />
      {reason && (
        <Notice tone="danger" role="alert">
          {reason}
        </Notice>
      )}
      <div class="prompt-note">
        <Status state={state} />
        {canTakeBack(state) && (
          <Button variant="quiet" onClick={() => attempt(() => topic.withdraw(id))}>
            Take back
          </Button>
        )}
      </div>
    </li>
  )
}

function Status({ state }: { state: PendingState }): VNode {
  const isOffline = useOpenTopic().topic.state.value.phase === 'offline'
  return (
    <span role="status">
      {state === 'queued' && isOffline ? 'Queued when last connected' : PENDING_LABELS[state]}
    </span>
  )
}

function canTakeBack(state: PendingState): boolean {
  return state !== 'taken' && state !== 'withdrawing'
}
