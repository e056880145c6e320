import './storage.css'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { describeUse } from '../../../shared/features/storage/usage.ts'
import { useClient } from '../../state/session.ts'
import { showDialog } from '../../state/shown-dialog.tsx'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'
import { attempt } from '../../ui/toast.tsx'
import { knownUse, refreshUse, toneOf } from './known-use.ts'

/** Counting reads a row for each topic, and a heavy day adds less than 1%. */
const FRESH_MS = 6 * 3_600_000

export function StorageWarning(): VNode | null {
  const client = useClient()
  const isOnline = client.state.value.phase === 'online'
  // The list changes with every turn, so a page that stays open also looks again.
  useEffect(() => {
    const isFresh = Date.now() - (knownUse.peek()?.at ?? 0) < FRESH_MS
    // The dialog shows why, if it keeps failing.
    if (isOnline && !isFresh) refreshUse(client).catch(() => {})
  }, [client, isOnline, client.topics.value[0]?.lastTurn?.id])

  const use = knownUse.value
  const tone = use && toneOf(use)
  if (!use || !tone) return null
  const open = async (): Promise<void> =>
    showDialog((await import('./storage-dialog.tsx')).StorageDialog)
  return (
    <div class="storage-warning">
      <Notice
        tone={tone}
        role="status"
        action={<Button onClick={() => attempt(open)}>Free space</Button>}
      >
        {describeUse(use)}
      </Notice>
    </div>
  )
}
