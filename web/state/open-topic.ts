import { computed, type ReadonlySignal, signal } from '@preact/signals'
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import type { Sent } from '../../shared/client/topic/command-sender.ts'
import { isWithdrawn, type PendingAnswer } from '../../shared/client/topic/pending.ts'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import type { Approval } from '../../shared/protocol/entries.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { toast } from '../ui/toast.tsx'
import { Draft } from './draft.ts'

/** What the parts of a topic's page share. */
export class OpenTopic {
  readonly topic: TopicClient
  readonly draft: Draft
  /** Whether the transcript stays scrolled to its end. */
  readonly following = signal(true)
  readonly #answeredHere = new Set<string>()

  /** Open approvals that have no pending answer, oldest first. */
  readonly unanswered: ReadonlySignal<readonly Approval[]> = computed(() =>
    (this.topic.head.value.approvals ?? []).filter(({ id }) => !this.answerTo(id)),
  )

  /** Approvals whose answer can still be given or changed. The unanswered ones come first. */
  readonly answerable: ReadonlySignal<readonly Approval[]> = computed(() => [
    ...this.unanswered.value,
    ...(this.topic.head.value.approvals ?? []).filter(({ id }) => {
      const answer = this.answerTo(id)
      return answer && answer.state !== 'taken'
    }),
  ])

  constructor(topic: TopicClient) {
    this.topic = topic
    this.draft = new Draft(topic.id)
  }

  /** The pending answer to an approval, whichever tab or device gave it. */
  answerTo(approval: string): PendingAnswer | undefined {
    const answer = this.topic.waitingAnswers.value.find((each) => each.approval === approval)
    return answer?.state === 'refused' ? undefined : answer
  }

  wasAnsweredHere(approval: string): boolean {
    return this.#answeredHere.has(approval)
  }

  /** Tells the user if the answer fails, unless they replaced it or took it back. */
  async trackAnswer(approval: string, answer: Sent): Promise<void> {
    this.#answeredHere.add(approval)
    try {
      await answer.settled
    } catch (error) {
      if (!isWithdrawn(error)) toast(messageOf(error))
    }
  }
}

export const OpenTopicContext = createContext<OpenTopic | undefined>(undefined)

export function useOpenTopic(): OpenTopic {
  const open = useContext(OpenTopicContext)
  if (!open) throw new Error("useOpenTopic was called outside a topic's page.")
  return open
}
