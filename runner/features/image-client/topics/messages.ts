import { setTimeout as delay } from 'node:timers/promises'
import type { TopicClient } from '../../../../shared/client/topic/topic-client.ts'
import { describeItem } from '../../../../shared/transcript/describe.ts'
import { type Item, isFinal, isText } from '../../../../shared/transcript/items.ts'

/** A message that streams is sent whole each time, so its changes are gathered for this long. */
const GATHER_MS = 100

/** What a `PharoRelayMessage` knows of a transcript item. */
export interface Message {
  readonly id: number
  readonly sender: 'human' | 'agent' | 'system'
  readonly kind: Item['kind']
  readonly text: string
  readonly isOpen: boolean
}

export function toMessage(item: Item): Message {
  const { item: id, kind } = item
  return { id, kind, sender: senderOf(item), text: describeItem(item), isOpen: !isFinal(item) }
}

/** Reports the whole transcript, and then the messages that change or go. */
export async function followMessages(
  topic: TopicClient,
  signal: AbortSignal,
  report: (news: { messages: Message[]; removed: number[] }) => void,
): Promise<never> {
  await topic.loadAll(signal)
  let reported: readonly Item[] | undefined
  for (;;) {
    const items = await topic.until(
      () => topic.items.value !== reported && topic.items.value,
      signal,
    )
    const known = new Set(reported)
    const ids = new Set(items.map(({ item }) => item))
    report({
      messages: items.filter((item) => !known.has(item)).map(toMessage),
      removed: [...known].map(({ item }) => item).filter((id) => !ids.has(id)),
    })
    reported = items
    await delay(GATHER_MS, undefined, { signal })
  }
}

function senderOf(item: Item): Message['sender'] {
  if (item.kind === 'human' && item.by) return 'human'
  return isText(item) || item.kind === 'tool' ? 'agent' : 'system'
}
