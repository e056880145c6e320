import type { VNode } from 'preact'
import { useOpenTopic } from '../state/open-topic.ts'
import { navigate, path, paths } from '../state/router.ts'
import { Button } from '../ui/button.tsx'
import { count } from '../ui/count.ts'
import { Notice } from '../ui/notice.tsx'

export function describeConflicts(conflicts: number): string {
  return `${count(conflicts, 'conflict')} between the image and the files`
}

export function ConflictNotice(): VNode | null {
  const { topic } = useOpenTopic()
  const conflicts = topic.head.value.card?.conflicts
  const syncTab = paths.panel(topic.id, 'sync')
  if (!conflicts || path.value === syncTab) return null
  // Tabs share one entry of the history.
  const open = (): void => navigate(syncTab, { replace: path.value !== paths.topic(topic.id) })
  return (
    <Notice tone="warning" role="status" action={<Button onClick={open}>Resolve</Button>}>
      {`${describeConflicts(conflicts)}.`}
    </Notice>
  )
}
