import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { needsHuman } from '../../../shared/client/workspace/workspace-view.ts'
import { OpenRequest, setBadge } from '../../push/shown.ts'
import { navigate } from '../../state/router.ts'
import { useClient } from '../../state/session.ts'
import { followAttention } from './attention.ts'
import { Offer } from './offer.tsx'
import { refresh } from './push-state.ts'

/** Keeps the page's notification state up to date. It renders only the offer to turn them on. */
export function Notifications(): VNode {
  const client = useClient()
  const online = client.state.value.phase === 'online'
  const waiting = client.topics.value.filter(needsHuman).length

  useEffect(() => {
    const unmounted = new AbortController()
    followAttention(client, unmounted.signal)
    followTaps(unmounted.signal)
    return () => unmounted.abort()
  }, [client])

  useEffect(() => {
    // The next connection tries again. If it keeps failing, the dialog shows why.
    if (online) refresh(client).catch(() => {})
  }, [client, online])

  useEffect(() => {
    if (online) void setBadge(waiting)
  }, [online, waiting])

  return <Offer />
}

function followTaps(signal: AbortSignal): void {
  const open = ({ data }: MessageEvent): void => {
    const request = OpenRequest.safeParse(data).data
    if (request) navigate(request.path)
  }
  navigator.serviceWorker?.addEventListener('message', open, { signal })
}
