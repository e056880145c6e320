import { computed, signal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { closeNotifications, closeOverdue } from '../../push/closing.ts'
import { OpenRequest, setBadge } from '../../push/shown.ts'
import { notifiedAddress, openNotifiedTopic } from '../../state/notified-topic.ts'
import { navigate, path, paths } from '../../state/router.ts'
import { useClient } from '../../state/session.ts'
import { waitingTopics } from '../../status/waiting.ts'
import { NotificationOffer } from './offer.tsx'
import { refresh } from './push-state.ts'

/** Keeps the page's notification state up to date. It renders only the offer to turn them on. */
export function Notifications(): VNode {
  const client = useClient()
  const online = client.state.value.phase === 'online'
  const waiting = waitingTopics(client).length

  useEffect(() => {
    const unmounted = new AbortController()
    followAttention(client, unmounted.signal)
    followTaps(client, unmounted.signal)
    return () => unmounted.abort()
  }, [client])

  useEffect(() => {
    // The next connection tries again. If it keeps failing, the dialog shows why.
    if (online) refresh(client).catch(() => {})
  }, [client, online])

  useEffect(() => {
    if (online) void setBadge(waiting)
  }, [online, waiting])

  return <NotificationOffer />
}

function followTaps(client: RelayClient, signal: AbortSignal): void {
  const open = ({ data }: MessageEvent): void => {
    const request = OpenRequest.safeParse(data).data
    if (!request) return
    navigate(request.path)
    const address = notifiedAddress(request.runner)
    if (!address) return
    openNotifiedTopic(client, address)
    // If the page has just woken, this puts the list's new socket behind the topic's.
    client.probeList()
  }
  navigator.serviceWorker?.addEventListener('message', open, { signal })
}

/** Tells the relay which topic is open, visible and focused, and closes its notifications. */
function followAttention(client: RelayClient, stopped: AbortSignal): void {
  const attentive = signal(false)
  const check = (): void => {
    attentive.value = !document.hidden && document.hasFocus()
    client.setHidden(document.hidden)
  }
  check()
  document.addEventListener('visibilitychange', check, { signal: stopped })
  for (const event of ['focus', 'blur', 'pageshow']) {
    addEventListener(event, check, { signal: stopped })
  }

  const watched = computed(() => {
    if (!attentive.value) return undefined
    const topics = [...client.allTopics.value, ...client.hiddenTopics.value]
    return topics.find(({ id }) => `${path.value}/`.startsWith(`${paths.topic(id)}/`))?.id
  })
  const stop = watched.subscribe((topic) => {
    client.lookAt(topic)
    // Browsers without notifications refuse to list them.
    if (topic) closeFor(topic).catch(() => {})
  })
  stopped.addEventListener('abort', () => {
    stop()
    client.lookAt(undefined)
  })
}

async function closeFor(topic: string): Promise<void> {
  const registration = await navigator.serviceWorker.getRegistration()
  if (!registration) return
  await closeNotifications(registration, (data) => data.topic === topic || data.receipt)
  await closeOverdue(registration)
}
