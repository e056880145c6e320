import './approvals.css'
import type { VNode } from 'preact'
import type { Approval, Verdict } from '../../shared/protocol/entries.ts'
import { describeVerdict } from '../../shared/transcript/describe.ts'
import { Disclosure } from '../ui/disclosure.tsx'
import { Icon } from '../ui/icon.tsx'
import { lazy } from '../ui/lazy.tsx'

const ApprovalDetails = lazy(
  async () => (await import('./approval-details.tsx')).ApprovalDetails,
  () => null,
  { preload: true },
)

export function ClosedApproval({
  approval,
  verdict,
}: {
  approval: Approval
  verdict: Verdict
}): VNode {
  const allowed = verdict.option?.kind.startsWith('allow')
  const summary = (
    <>
      <Icon name="shield" size={16} />
      <span class="verdict truncate" data-tone={allowed ? 'success' : 'warning'}>
        {describeVerdict(verdict)}
      </span>
      <span class="truncate">{approval.title}</span>
    </>
  )
  return (
    <Disclosure class="aside" summary={summary}>
      <div>
        <p class="plain-text">{approval.title}</p>
        <ApprovalDetails approval={approval} />
      </div>
    </Disclosure>
  )
}
