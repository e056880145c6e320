// Safari ignores `close()` during a notification's first 30 s. Such a notification is recorded in
// the store and closed once it is old enough. If the app stops first, it is closed on a later run.
import { platform } from '../platform/platform.ts'
import { dataOf, type NoticeData } from './shown.ts'

/** 30 s and one more, since Safari starts counting later than we do. */
const MIN_LIFETIME_MS = 31_000
const OVERDUE = 'notifications/overdue/'

/** Safari, and so every browser on iOS. */
export function isWebKit(): boolean {
  return navigator.userAgent.includes('AppleWebKit') && !navigator.userAgent.includes('Chrome/')
}

/** Closes the notifications that match. Call `closeOverdue` afterwards. */
export async function closeNotifications(
  registration: ServiceWorkerRegistration,
  matches: (data: NoticeData) => boolean | undefined,
): Promise<{ closed: Notification[]; left: Notification[] }> {
  const all = await registration.getNotifications()
  const closed = all.filter((notification) => matches(dataOf(notification)))
  for (const notification of closed) {
    notification.close()
    const { id } = dataOf(notification)
    if (!id || !isWebKit() || waitFor(notification) === 0) continue
    // A full store must not keep the next notification from being shown.
    await platform.store.set(OVERDUE + id, id).catch(() => {})
  }
  return { closed, left: all.filter((notification) => !closed.includes(notification)) }
}

/** Closes the notifications that Safari would not close yet. This may take half a minute. */
export async function closeOverdue(registration: ServiceWorkerRegistration): Promise<void> {
  const ids = await platform.store.values(OVERDUE)
  if (ids.length === 0) return
  const all = await registration.getNotifications()
  const close = async (id: unknown): Promise<void> => {
    const notification = all.find((each) => dataOf(each).id === id)
    if (notification) {
      await new Promise((resolve) => setTimeout(resolve, waitFor(notification)))
      notification.close()
    }
    await platform.store.delete(OVERDUE + id)
  }
  await Promise.all(ids.map(close))
}

function waitFor(notification: Notification): number {
  const { shownAt = 0 } = dataOf(notification)
  return Math.max(0, shownAt + MIN_LIFETIME_MS - Date.now())
}
