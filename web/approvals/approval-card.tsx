import './approvals.css'
import type { VNode } from 'preact'
import { questionOf } from '../../shared/features/questions/schema.ts'
import type { Approval, ApprovalOption } from '../../shared/protocol/entries.ts'
import { optionFor } from '../../shared/transcript/answers.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { ApprovalDetails } from './approval-details.tsx'
import { ApprovalHeader } from './approval-header.tsx'
import { QuestionCard } from './question-card.tsx'

const PERMISSION = { icon: 'shield', label: 'Needs your approval' } as const
const EXPORT = { icon: 'edit', label: 'Image and files differ' } as const

export function OpenApprovals(): VNode {
  const approvals = useOpenTopic().topic.head.value.approvals ?? []
  return (
    <>
      {approvals.map((approval) => {
        const question = questionOf(approval)
        return question ? (
          <QuestionCard key={approval.id} approval={approval} question={question} />
        ) : (
          <ApprovalCard key={approval.id} approval={approval} />
        )
      })}
    </>
  )
}

function ApprovalCard({ approval }: { approval: Approval }): VNode {
  const open = useOpenTopic()
  const { id, title, options } = approval
  const kind = approval.source === 'export' ? EXPORT : PERMISSION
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
      <ApprovalHeader
        approval={approval}
        {...kind}
        title={title}
        chosen={chosen && `“${chosen.label}”`}
      />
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
