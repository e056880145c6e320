import * as z from 'zod/mini'
import { Id } from '../../shared/protocol/primitives.ts'
import { AlertText } from '../../shared/protocol/push.ts'

/** What a notification carries. It may be read by a later version of the app than showed it. */
export const NoticeData = z.object({
  topic: z.optional(Id),
  /** The id by which the relay clears it. */
  alert: z.optional(Id),
  runner: z.optional(Id),
  answer: AlertText.shape.answer,
  /** Set where it says only that an alert is over. */
  receipt: z.optional(z.boolean()),
})
export type NoticeData = z.infer<typeof NoticeData>

/** From the service worker to a page, when a notification is tapped. */
export const OpenRequest = z.object({ type: z.literal('openPath'), path: z.string() })
export type OpenRequest = z.infer<typeof OpenRequest>

export function dataOf(notification: Notification): NoticeData {
  return NoticeData.safeParse(notification.data).data ?? {}
}

/** Returns those that it closed, and those that it left. */
export async function closeNotifications(
  registration: ServiceWorkerRegistration,
  matches: (data: NoticeData) => boolean | undefined,
): Promise<{ closed: Notification[]; left: Notification[] }> {
  const all = await registration.getNotifications()
  const closed = all.filter((notification) => matches(dataOf(notification)))
  for (const notification of closed) notification.close()
  return { closed, left: all.filter((notification) => !closed.includes(notification)) }
}

/** The number on the app's icon. Most browsers have one only for an installed app. */
export async function setBadge(count: number): Promise<void> {
  if ('setAppBadge' in navigator) await navigator.setAppBadge(count).catch(() => {})
}
