import { effect, signal } from '@preact/signals'
import type { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicAddress, TopicClient } from '../../shared/client/topic/topic-client.ts'
import { path } from './router.ts'

/** The topic that a notification led to, while it is on screen. The list may not have it yet. */
export const notifiedTopic = signal<TopicClient | undefined>(undefined)

/** The topic at the page's path, if a notification has named its runner. */
export function notifiedAddress(runner: string | null | undefined): TopicAddress | undefined {
  const id = /^\/topics\/([\w-]+)$/.exec(path.peek())?.[1]
  return id && runner ? { id, runner } : undefined
}

/** Keeps a topic open until the page's path changes. */
export function openNotifiedTopic(client: RelayClient, address: TopicAddress): void {
  const opened = path.peek()
  const topic = client.openTopic(address)
  notifiedTopic.value = topic
  const stop = effect(() => {
    if (path.value === opened) return
    stop()
    notifiedTopic.value = undefined
    client.closeTopic(topic)
  })
}
