import './schedule.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import {
  afterReset,
  isScheduling,
  limitResetOf,
  schedulePrompt,
} from '../../../shared/features/schedule/client.ts'
import type { ScheduledPrompt } from '../../../shared/features/schedule/state.ts'
import { describeTime } from '../../../shared/features/schedule/time.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'
import { attempt } from '../../ui/toast.tsx'
import { EditScheduledDialog } from './schedule-dialogs.tsx'

const GO_ON = 'The usage limit has reset. Go on with what I last asked.'

/** The prompts that wait for their time, and the offer to go on after a usage limit. */
export function Scheduled(): VNode {
  const { scheduled = [] } = useOpenTopic().topic.head.value
  // The state is kept here, so that an edit survives when its prompt starts.
  const editing = useSignal<ScheduledPrompt | undefined>(undefined)
  return (
    <>
      <LimitOffer />
      {scheduled.length > 0 && (
        <ul class="plain-list card scheduled" aria-label="Scheduled prompts">
          {scheduled.map((each) => (
            <Row key={each.id} prompt={each} onEdit={() => (editing.value = each)} />
          ))}
        </ul>
      )}
      {editing.value && (
        <EditScheduledDialog prompt={editing.value} onClose={() => (editing.value = undefined)} />
      )}
    </>
  )
}

function Row({ prompt, onEdit }: { prompt: ScheduledPrompt; onEdit(): void }): VNode {
  const { topic } = useOpenTopic()
  const isOffline = useRunnerBlocker(topic.runner) !== undefined
  const { id, at, text, refusal } = prompt
  return (
    <li>
      <div>
        <p class="truncate">{text}</p>
        <p class="hint">{refusal ? `Not sent. ${refusal}` : `Scheduled for ${describeTime(at)}`}</p>
      </div>
      <Button variant="quiet" disabled={isOffline} onClick={onEdit}>
        Edit
      </Button>
      <Button
        variant="quiet"
        disabled={isOffline}
        onClick={() => attempt(() => topic.control('withdrawScheduled', { id }))}
      >
        Remove
      </Button>
    </li>
  )
}

function LimitOffer(): VNode | null {
  const { topic } = useOpenTopic()
  const head = topic.head.value
  const reset = limitResetOf(head)
  if (reset === undefined || reset <= Date.now()) return null
  const isAsked = topic.waitingCommands.value.some(
    ({ action, state }) => isScheduling(action) && state !== 'refused',
  )
  if (isAsked || head.scheduled?.some(({ at }) => at >= reset)) return null
  const goOn = (): Promise<unknown> => schedulePrompt(topic, GO_ON, afterReset(reset)).settled
  return (
    <Notice
      tone="warning"
      role="status"
      action={<Button onClick={() => attempt(goOn)}>Go on then</Button>}
    >
      {`The usage limit resets on ${describeTime(reset)}.`}
    </Notice>
  )
}
