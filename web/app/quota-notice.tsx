import type { VNode } from 'preact'
import { refusalOf } from '../../shared/link/link.ts'
import { listLoaded, useClient } from '../state/session.ts'
import { Notice } from '../ui/notice.tsx'

/** Shows the relay's reason for refusing the connection, if it gave one. */
export function QuotaNotice(): VNode | null {
  const client = useClient()
  const problem = refusalOf(client.state.value)
  // Until the list has loaded, its empty state shows the reason.
  if (!problem || (!listLoaded.value && client.topics.value.length === 0)) return null
  return (
    <Notice tone="warning" role="status">
      {problem.message}
    </Notice>
  )
}
