import { computed, type ReadonlySignal, signal } from '@preact/signals'
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import type { Sent } from '../../shared/client/topic/courier.ts'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import type { Approval } from '../../shared/protocol/entries.ts'
import { Draft } from '../composer/draft.ts'
import { attempt } from '../ui/toast.tsx'

/** What the parts of a topic's page share. */
export class OpenTopic {
  readonly topic: TopicClient
  readonly draft: Draft
  /** Whether the transcript keeps to its end. */
  readonly following = signal(true)
  readonly #answered = signal<readonly string[]>([])

  /** Open approvals to which this device has no answer on its way, oldest first. */
  readonly unanswered: ReadonlySignal<readonly Approval[]> = computed(() =>
    (this.topic.head.value.approvals ?? []).filter(({ id }) => !this.hasAnswered(id)),
  )

  constructor(topic: TopicClient) {
    this.topic = topic
    this.draft = new Draft(topic.id)
  }

  hasAnswered(approval: string): boolean {
    return this.#answered.value.includes(approval)
  }

  async trackAnswer(approval: string, answer: Sent): Promise<void> {
    this.#answered.value = [...this.#answered.peek(), approval]
    if (await attempt(() => answer.settled)) return
    this.#answered.value = this.#answered.peek().filter((id) => id !== approval)
  }
}

export const OpenTopicContext = createContext<OpenTopic | undefined>(undefined)

export function useOpenTopic(): OpenTopic {
  const open = useContext(OpenTopicContext)
  if (!open) throw new Error("useOpenTopic was called outside a topic's page.")
  return open
}
