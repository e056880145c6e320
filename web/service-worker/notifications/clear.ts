import { closeNotifications, isWebKit } from '../../push/closing.ts'
import { dataOf } from '../../push/shown.ts'
import { receiptNotice, show } from './notices.ts'

export async function clearAlerts(
  scope: ServiceWorkerGlobalScope,
  topic: string,
  alerts: readonly string[],
): Promise<void> {
  const { closed, left } = await closeNotifications(
    scope.registration,
    (data) => data.receipt || (data.topic === topic && alerts.some((id) => id === data.alert)),
  )
  const pages = await scope.clients.matchAll({ type: 'window', includeUncontrolled: true })
  const isInSight = left.length > 0 || pages.some((page) => page.visibilityState === 'visible')
  // Chrome and Firefox allow a silent push while a page or a notification of the site is visible.
  // Safari ends the subscription after three silent pushes.
  if (isInSight && !isWebKit()) return
  const title = closed.find((notification) => dataOf(notification).alert)?.title
  await show(scope.registration, receiptNotice(topic, title))
}
