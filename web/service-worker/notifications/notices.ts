import type { AlertKind, AlertText, SealedAlert } from '../../../shared/protocol/push.ts'
import { closeNotifications } from '../../push/closing.ts'
import type { NoticeData } from '../../push/shown.ts'

export type AnswerAction = 'allow' | 'deny'

/** Browsers ignore the options that they lack, such as Safari does `actions`. */
export interface NotificationContent extends NotificationOptions {
  readonly title: string
  readonly data?: NoticeData
  readonly actions?: { action: AnswerAction; title: string }[]
  readonly renotify?: boolean
}

const APP = 'Pharo Relay'

const HEADLINES: Record<AlertKind, string> = {
  approval: 'Needs your approval',
  turnEnded: 'Finished',
  turnFailed: 'Failed',
  goalAchieved: 'Goal achieved',
  runnerLost: 'Runner lost',
}

export const CHOICES: Record<AnswerAction, string> = { allow: 'Allow', deny: 'Deny' }

export const TEST_NOTICE: NotificationContent = {
  title: APP,
  body: 'Notifications work on this device.',
  tag: 'test',
  renotify: true,
}

/** For a push that cannot be decrypted. It gives no details, since anyone could have sent it. */
export function neutralNotice(topic?: string, alert?: string): NotificationContent {
  const body = 'There is news. Open the app to see it.'
  return { title: APP, body, tag: `unread/${topic ?? ''}`, renotify: true, data: { topic, alert } }
}

/** Each approval has a notification of its own. Other news replaces the topic's last. */
export function alertNotice(
  topic: string,
  { id }: SealedAlert,
  opened: AlertText,
): NotificationContent {
  const { kind, title, text, runner, answer } = opened
  const isApproval = kind === 'approval'
  const headline = opened.isQuestion ? 'Asks' : HEADLINES[kind]
  return {
    title,
    body: text ? `${headline}: ${text}` : headline,
    tag: isApproval ? `${topic}/${id}` : topic,
    renotify: !isApproval,
    requireInteraction: isApproval,
    actions: (['allow', 'deny'] as const)
      .filter((choice) => answer?.[choice] !== undefined)
      .map((action) => ({ action, title: CHOICES[action] })),
    data: { topic, alert: id, runner, answer },
  }
}

export function runnerLostNotice(topic: string, runner: string): NotificationContent {
  return {
    title: HEADLINES.runnerLost,
    body: 'A runner went offline while an agent was at work. Its computer may be asleep or cut off.',
    tag: `lost/${runner}`,
    data: { topic },
  }
}

/** Replaces a cleared alert in browsers that require every push to show something. */
export function receiptNotice(topic: string, title = APP): NotificationContent {
  const body = 'Dealt with. Nothing to do here.'
  return { title, body, tag: 'receipt', silent: true, data: { topic, receipt: true } }
}

export async function showNotification(
  registration: ServiceWorkerRegistration,
  { title, ...options }: NotificationContent,
): Promise<void> {
  const { tag } = options
  const data = { ...options.data, tag, id: crypto.randomUUID(), shownAt: Date.now() }
  await registration.showNotification(title || APP, { icon: '/icon-192.png', ...options, data })
  // Other browsers replace a notification of the same tag. Safari shows both.
  await closeNotifications(registration, (other) => other.tag === tag && other.id !== data.id)
}
