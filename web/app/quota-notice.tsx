import type { VNode } from 'preact'
import { refusalOf } from '../../shared/link/link.ts'
import { listLoaded, useClient } from '../state/session.ts'
import { Notice } from '../ui/notice.tsx'

/** Says why the relay is away, when it has given a reason. */
export function QuotaNotice(): VNode | null {
  const client = useClient()
  const problem = refusalOf(client.state.value)
  // Without a list, the reason stands in its place.
  if (!problem || (!listLoaded.value && client.topics.value.length === 0)) return null
  return (
    <Notice tone="warning" role="status">
      {problem.message}
    </Notice>
  )
}
