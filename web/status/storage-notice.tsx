import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { storeWiped } from '../platform/platform.ts'
import { useClient } from '../state/session.ts'
import { Notice } from '../ui/notice.tsx'

const WIPED = "This site's data was cleared. Once you close this page, it must be paired again."
const FULL = "This browser's storage is full."
const KEEP_OPEN = 'Keep this page open: what you sent is saved nowhere else until the relay has it.'

function useIsOnlyCopy(): boolean {
  const { unsent, unkept } = useClient()
  return (storeWiped.value ? unsent : unkept).value > 0
}

export function StorageNotice(): VNode | null {
  const isOnlyCopy = useIsOnlyCopy()
  if (!isOnlyCopy && !storeWiped.value) return null
  const cause = storeWiped.value ? WIPED : FULL
  return (
    <Notice tone="warning" role="alert">
      {isOnlyCopy ? `${cause} ${KEEP_OPEN}` : cause}
    </Notice>
  )
}

/** Makes the browser ask before leaving a page that holds the only copy of a prompt. */
export function LeaveGuard(): null {
  const isOnlyCopy = useIsOnlyCopy()
  useEffect(() => {
    if (!isOnlyCopy) return
    const ask = (event: Event): void => event.preventDefault()
    addEventListener('beforeunload', ask)
    return () => removeEventListener('beforeunload', ask)
  }, [isOnlyCopy])
  return null
}
