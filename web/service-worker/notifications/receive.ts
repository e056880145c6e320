import { Membership } from '../../../shared/client/device/membership.ts'
import { places } from '../../../shared/crypto/places.ts'
import { AlertText, PushMessage, type SealedAlert } from '../../../shared/protocol/push.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { platform } from '../../platform/platform.ts'
import { closeNotifications, isWebKit } from '../../push/closing.ts'
import { dataOf, setBadge } from '../../push/shown.ts'
import {
  alertNotice,
  type NotificationContent,
  neutralNotice,
  receiptNotice,
  runnerLostNotice,
  showNotification,
  TEST_NOTICE,
} from './notices.ts'

const KEY_TIMEOUT_MS = 5000

/** A phone that wakes gets its pushes at once, and a clear must not overtake its alert. */
const arrivals = new Serial()

/** Always shows something, even on an error, since browsers penalise a silent push. */
export function receivePush(scope: ServiceWorkerGlobalScope, payload: string): Promise<void> {
  return arrivals.run(async () => {
    try {
      await present(scope, PushMessage.parse(parseJson(payload)))
    } catch {
      await showNotification(scope.registration, neutralNotice())
    }
  })
}

async function present(scope: ServiceWorkerGlobalScope, message: PushMessage): Promise<void> {
  const { registration } = scope
  if (message.type === 'test') return showNotification(registration, TEST_NOTICE)
  const { topic, badge } = message
  await setBadge(badge)
  if (message.type === 'clear') return clearAlerts(scope, topic, message.alerts)
  const notice =
    message.type === 'alert'
      ? await openAlert(topic, message.alert)
      : runnerLostNotice(topic, message.runner)
  await closeNotifications(registration, ({ receipt }) => receipt)
  await showNotification(registration, notice)
}

/** The keyring fetches a key that was rotated while the app was closed, which needs the relay. */
async function openAlert(topic: string, alert: SealedAlert): Promise<NotificationContent> {
  try {
    const membership = await Membership.load(platform)
    const opening = membership?.keyring.open(places.alert(topic, alert.id), alert.body, AlertText)
    const opened = opening && (await unlessAborted(opening, AbortSignal.timeout(KEY_TIMEOUT_MS)))
    return opened ? alertNotice(topic, alert, opened) : neutralNotice(topic, alert.id)
  } catch {
    return neutralNotice(topic, alert.id)
  }
}

async function clearAlerts(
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
  await showNotification(scope.registration, receiptNotice(topic, title))
}
