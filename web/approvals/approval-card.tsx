import './approvals.css'
import type { VNode } from 'preact'
import type { PendingState } from '../../shared/client/topic/pending.ts'
import type { Approval, ApprovalOption } from '../../shared/protocol/entries.ts'
import { optionFor } from '../../shared/transcript/answers.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { Icon } from '../ui/icon.tsx'
import { attempt } from '../ui/toast.tsx'
import { ApprovalDetails } from './approval-details.tsx'

const PERMISSION = { icon: 'shield', label: 'Needs your approval' } as const
const EXPORT = { icon: 'edit', label: 'Image and files differ' } as const

const PROGRESS: Record<PendingState, string> = {
  sending: 'waits to be sent',
  failing: 'is not sent yet',
  queued: 'waits for the runner',
  taken: 'has reached the runner',
  withdrawing: 'is being taken back, and may still count',
  refused: 'was not sent',
}

export function OpenApprovals(): VNode {
  const approvals = useOpenTopic().topic.head.value.approvals ?? []
  return (
    <>
      {approvals.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} />
      ))}
    </>
  )
}

function ApprovalCard({ approval }: { approval: Approval }): VNode {
  const open = useOpenTopic()
  const { id, title, options } = approval
  const { icon, label } = approval.source === 'export' ? EXPORT : PERMISSION
  const answer = open.answerTo(id)
  const chosen = options.find((option) => option.id === answer?.option)
  const plainYes = optionFor(approval, 'allow')
  const ordered = options.toSorted((a, b) => Number(b === plainYes) - Number(a === plainYes))
  const stands = answer !== undefined && answer.state !== 'withdrawing'

  function choose(option: ApprovalOption): void {
    if (stands && option === chosen) return
    void open.trackAnswer(id, open.topic.answer(id, option.id))
  }

  return (
    <section class="approval" aria-label={`Approval: ${title}`}>
      <div class="approval-header">
        <p data-tone="warning" aria-live="polite">
          <Icon name={icon} size={16} />
          {answer && chosen ? `“${chosen.label}” ${PROGRESS[answer.state]}` : label}
          {stands && answer.state !== 'taken' && (
            <Button variant="quiet" onClick={() => attempt(() => open.topic.withdraw(answer.id))}>
              Take back
            </Button>
          )}
        </p>
        <h2 class="plain-text">{title}</h2>
        {answer?.reason && <p data-tone="danger">{answer.reason}</p>}
      </div>
      <ApprovalDetails approval={approval} />
      <div class="approval-options" tabIndex={answer ? undefined : -1}>
        {ordered.map((option) => (
          <Button
            key={option.id}
            variant={option === (stands ? chosen : plainYes) ? 'primary' : 'secondary'}
            aria-pressed={stands ? option === chosen : undefined}
            disabled={answer?.state === 'taken'}
            onClick={() => choose(option)}
          >
            {option.label}
          </Button>
        ))}
      </div>
    </section>
  )
}
