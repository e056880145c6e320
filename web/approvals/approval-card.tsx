import './approvals.css'
import type { VNode } from 'preact'
import type { Approval } from '../../shared/protocol/entries.ts'
import { optionFor } from '../../shared/transcript/answers.ts'
import { useOpenTopic } from '../topic/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { Icon } from '../ui/icon.tsx'
import { ApprovalDetails } from './approval-details.tsx'

const PERMISSION = { icon: 'shield', label: 'Needs your approval' } as const
const EXPORT = { icon: 'edit', label: 'Image and files differ' } as const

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
  const answered = open.hasAnswered(id)
  const plainYes = optionFor(approval, 'allow')
  const ordered = options.toSorted((a, b) => Number(b === plainYes) - Number(a === plainYes))
  return (
    <section class="approval" aria-label={`Approval: ${title}`}>
      <div class="approval-header">
        <p data-tone="warning">
          <Icon name={icon} size={16} />
          {answered ? 'Sending your answer…' : label}
        </p>
        <h2 class="plain-text">{title}</h2>
      </div>
      <ApprovalDetails approval={approval} />
      <div class="approval-options" tabIndex={answered ? undefined : -1}>
        {ordered.map((option) => (
          <Button
            key={option.id}
            variant={option === plainYes ? 'primary' : 'secondary'}
            disabled={answered}
            onClick={() => open.trackAnswer(id, open.topic.answer(id, option.id))}
          >
            {option.label}
          </Button>
        ))}
      </div>
    </section>
  )
}
