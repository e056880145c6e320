import { Membership } from '../../../shared/client/device/membership.ts'
import { platform } from '../../platform/platform.ts'
import { closeOverdue } from '../../push/closing.ts'
import { isWanted, subscribe } from '../../push/subscription.ts'
import { answerFrom, flushOutbox, OUTBOX_SYNC } from './answer.ts'
import { openTopicOf } from './open.ts'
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
