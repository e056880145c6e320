import type { VNode } from 'preact'
import { Notice } from '../../ui/notice.tsx'

export function ApprovalsNotice(): VNode {
  return (
    <Notice tone="warning">
      Approvals in this run are allowed without asking. To be asked, put `approvals: ask` in its
      file.
    </Notice>
  )
}
