import { Membership } from '../../../shared/client/device/membership.ts'
import { platform } from '../../platform/platform.ts'
import { closeOverdue } from '../../push/closing.ts'
import { dataOf, type OpenRequest } from '../../push/shown.ts'
import { isWanted, subscribe } from '../../push/subscription.ts'
import { paths } from '../../state/paths.ts'
import { answerFrom, flushOutbox, OUTBOX_SYNC } from './answer.ts'
import { receivePush } from './receive.ts'

export function handleNotifications(scope: ServiceWorkerGlobalScope): void {
  scope.addEventListener('push', (event) => {
    const shown = receivePush(scope, event.data?.text() ?? '')
    event.waitUntil(shown)
    // Notifications that this fails to close are tried again after the next push.
    event.waitUntil(shown.then(() => closeOverdue(scope.registration)).catch(() => {}))
  })

  scope.addEventListener('notificationclick', (event) => {
    const { action, notification } = event
    notification.close()
    if (action === 'allow' || action === 'deny') {
      event.waitUntil(answerFrom(scope, notification, action))
    } else {
      // A page that is already open does not know of an answer that was left in the outbox here.
      event.waitUntil(Promise.allSettled([openTopicOf(scope, notification), flushOutbox()]))
    }
  })

  scope.addEventListener('sync', (event) => {
    if (event instanceof ExtendableEvent && 'tag' in event && event.tag === OUTBOX_SYNC) {
      event.waitUntil(flushOutbox())
    }
  })

  scope.addEventListener('pushsubscriptionchange', (event) => {
    event.waitUntil(renew(scope.registration.pushManager))
  })
}

async function renew(manager: PushManager): Promise<void> {
  const membership = await Membership.load(platform)
  if (membership && (await isWanted(membership))) await subscribe(membership, manager)
}

/** Focuses a page that shows the topic. Failing that, navigates an open page or opens a new one. */
async function openTopicOf(
  { clients }: ServiceWorkerGlobalScope,
  notification: Notification,
): Promise<void> {
  const { topic, runner } = dataOf(notification)
  const path = topic ? paths.topic(topic) : paths.home
  // With its runner, a page can open a topic before it has the list.
  const address = topic && runner ? `${path}?runner=${runner}` : path
  const pages = await clients.matchAll({ type: 'window', includeUncontrolled: true })
  // Browsers list the most recently focused first.
  const page = pages.find(({ url }) => new URL(url).pathname === path) ?? pages[0]
  if (!page) return void (await clients.openWindow(address))
  // Unlike `navigate`, a message does not reload the page.
  if (topic) page.postMessage({ type: 'openPath', path, runner } satisfies OpenRequest)
  await page.focus().catch(() => clients.openWindow(address))
}
