import { RelayClient } from '../../../shared/client/relay-client.ts'
import type { Sent } from '../../../shared/client/topic/command-sender.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { platform } from '../../platform/platform.ts'
import { dataOf, type NoticeData } from '../../push/shown.ts'
import { type AnswerAction, CHOICES, showNotification } from './notices.ts'

export const OUTBOX_SYNC = 'unsent-answers'

/** Well within the half minute after which a browser may stop a service worker. */
const PATIENCE_MS = 15_000

type Fate = 'taken' | 'queued' | 'unsent'

const DELAYS: Record<Exclude<Fate, 'taken'>, string> = {
  queued: 'is waiting at the relay, as the runner has not taken it yet.',
  unsent: 'is not sent yet, as the relay cannot be reached. Tap here once you are online.',
}

/** Answers an approval from its notification. Shows nothing more if the runner accepts it. */
export async function answerFrom(
  { registration }: ServiceWorkerGlobalScope,
  notification: Notification,
  choice: AnswerAction,
): Promise<void> {
  const data = dataOf(notification)
  const { title, tag } = notification
  // No buttons: a second answer would only queue up behind the first.
  const say = (news: string): Promise<void> => {
    const body = `“${CHOICES[choice]}” ${news}`
    return showNotification(registration, {
      title,
      tag,
      body,
      data: { topic: data.topic, alert: data.alert },
    })
  }
  try {
    const fate = await withClient((client) => fateOf(send(client, data, choice)))
    if (fate !== 'taken') await say(DELAYS[fate])
    if (fate === 'unsent') await retryWhenOnline(registration)
  } catch (error) {
    await say(`did not go through. ${messageOf(error)}`)
  }
}

/** Rejects if something is still unsent, which has Background Sync try again later. */
export function flushOutbox(): Promise<void> {
  return withClient(async (client) => {
    await client.until(() => client.unsent.value === 0, AbortSignal.timeout(PATIENCE_MS))
  })
}

function send(
  client: RelayClient,
  { topic, runner, answer }: NoticeData,
  choice: AnswerAction,
): Sent {
  const option = answer?.[choice]
  if (!topic || !runner || !answer || option === undefined) {
    throw new Problem('invalid', 'Open the topic to answer.')
  }
  return client.openTopic({ id: topic, runner }).answer(answer.approval, option)
}

async function fateOf({ accepted, settled }: Sent): Promise<Fate> {
  const timeout = AbortSignal.timeout(PATIENCE_MS)
  let fate: Fate = 'unsent'
  try {
    await unlessAborted(accepted, timeout)
    fate = 'queued'
    await unlessAborted(settled, timeout)
    return 'taken'
  } catch (error) {
    if (error !== timeout.reason) throw error
    return fate
  }
}

async function withClient<T>(work: (client: RelayClient) => Promise<T>): Promise<T> {
  const client = await RelayClient.open(platform)
  if (!client) throw new Problem('unauthorized', 'This device is no longer paired.')
  try {
    return await work(client)
  } finally {
    client.close()
  }
}

/** Only Chromium has Background Sync. Elsewhere the answer goes at a tap, or the app's next start. */
async function retryWhenOnline(
  registration: ServiceWorkerRegistration & { sync?: { register(tag: string): Promise<void> } },
): Promise<void> {
  await registration.sync?.register(OUTBOX_SYNC).catch(() => {})
}
