import './approvals.css'
import type { VNode } from 'preact'
import type { PendingState } from '../../shared/client/topic/pending.ts'
import type { Approval } from '../../shared/protocol/entries.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { Icon, type IconName } from '../ui/icon.tsx'
import { attempt } from '../ui/toast.tsx'

const PROGRESS: Record<PendingState, string> = {
  sending: 'waits to be sent',
  failing: 'is not sent yet',
  queued: 'waits for the runner',
  taken: 'has reached the runner',
  withdrawing: 'is being taken back, and may still count',
  refused: 'was not sent',
}

interface Props {
  approval: Approval
  icon: IconName
  label: string
  title: string
  /** What to call the answer that is on its way, if there is one. */
  chosen: string | undefined
}

/** What is asked, and how far an answer has got. */
export function ApprovalHeader({ approval, icon, label, title, chosen }: Props): VNode {
  const open = useOpenTopic()
  const answer = open.answerTo(approval.id)
  return (
    <div class="approval-header">
      <p data-tone="warning" aria-live="polite">
        <Icon name={icon} size={16} />
        {answer && chosen ? `${chosen} ${PROGRESS[answer.state]}` : label}
        {answer && answer.state !== 'withdrawing' && answer.state !== 'taken' && (
          <Button variant="quiet" onClick={() => attempt(() => open.topic.withdraw(answer.id))}>
            Take back
          </Button>
        )}
      </p>
      <h2 class="plain-text">{title}</h2>
      {answer?.reason && <p data-tone="danger">{answer.reason}</p>}
    </div>
  )
}
