import type { VNode } from 'preact'
import { quotaOf } from '../../shared/link/link.ts'
import { Notice } from '../ui/notice.tsx'
import { useClient } from './session.ts'

/** Says why the relay is away, when a limit of its plan is the reason. */
export function QuotaNotice(): VNode | null {
  const problem = quotaOf(useClient().state.value)
  if (!problem) return null
  return (
    <Notice tone="warning" role="status">
      {problem.message}
    </Notice>
  )
}
