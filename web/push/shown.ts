import * as z from 'zod/mini'
import { Id } from '../../shared/protocol/primitives.ts'
import { AlertText } from '../../shared/protocol/push.ts'

/** The data attached to a notification. A later version of the app may read it. */
export const NoticeData = z.object({
  id: z.optional(z.string()),
  /** A copy of the notification's tag, which iOS does not support. */
  tag: z.optional(z.string()),
  shownAt: z.optional(z.number()),
  topic: z.optional(Id),
  /** The id by which the relay clears it. */
  alert: z.optional(Id),
  runner: z.optional(Id),
  answer: AlertText.shape.answer,
  /** Marks a notification that only says that an alert has been dealt with. */
  receipt: z.optional(z.boolean()),
})
export type NoticeData = z.infer<typeof NoticeData>

/** From the service worker to a page, when a notification is tapped. */
export const OpenRequest = z.object({
  type: z.literal('openPath'),
  path: z.string(),
  runner: z.optional(Id),
})
export type OpenRequest = z.infer<typeof OpenRequest>

export function dataOf(notification: Notification): NoticeData {
  return NoticeData.safeParse(notification.data).data ?? {}
}

/** The number on the app's icon. Most browsers have one only for an installed app. */
export async function setBadge(count: number): Promise<void> {
  if ('setAppBadge' in navigator) await navigator.setAppBadge(count).catch(() => {})
}
