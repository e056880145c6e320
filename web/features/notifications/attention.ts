import { computed, signal } from '@preact/signals'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { closeNotifications, closeOverdue } from '../../push/closing.ts'
import { path, paths } from '../../state/router.ts'

/** Tells the relay which topic is open, visible and focused, and closes its notifications. */
export function followAttention(client: RelayClient, stopped: AbortSignal): void {
  const attentive = signal(false)
  const check = (): void => {
    attentive.value = !document.hidden && document.hasFocus()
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
