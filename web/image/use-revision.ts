import { signal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import type { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import type { Revision } from '../../shared/features/sync/schema.ts'
import { perTopic } from '../state/per-topic.ts'
import { useClient } from '../state/session.ts'
import { useImage } from './image-state.ts'

/** The pause between polls, which limits how often a burst of changes refreshes a tab. */
const PAUSE_MS = 500
const RETRY_MS = 10_000

/**
 * One long poll, shared by all views of a topic's code. It stops while there is no such view, or
 * while the page is hidden.
 */
class RevisionPoll {
  readonly revision = signal<Revision | undefined>(undefined)
  readonly #topic: TopicClient
  #followers = 0
  #isPolling = false

  constructor(topic: TopicClient) {
    this.#topic = topic
  }

  /** Returns the function that stops following. */
  follow(client: RelayClient): () => void {
    const resume = (): void => void this.#poll(client)
    this.#followers++
    document.addEventListener('visibilitychange', resume)
    resume()
    return () => {
      this.#followers--
      document.removeEventListener('visibilitychange', resume)
    }
  }

  async #poll(client: RelayClient): Promise<void> {
    if (this.#isPolling) return
    this.#isPolling = true
    const { id, runner } = this.#topic
    while (this.#followers > 0 && !document.hidden) {
      const params = { topic: id, after: this.revision.peek() }
      // The tab's own query meets the same failure, and shows it.
      const next = await client.query(runner, 'revision', params).catch(() => undefined)
      if (next) this.revision.value = next
      // Only pause briefly for an offline runner, so that polling resumes as soon as it is back.
      const rests = !next && client.isRunnerOnline(runner)
      await new Promise((resolve) => setTimeout(resolve, rests ? RETRY_MS : PAUSE_MS))
    }
    this.#isPolling = false
  }
}

const usePoll = perTopic(({ topic }) => new RevisionPoll(topic))

/**
 * A `revision` for `useQuery`. It changes whenever the image or the files may have changed. With
 * `side`, only that side counts.
 */
export function useRevision(side?: keyof Revision): string {
  const client = useClient()
  const poll = usePoll()
  const isReachable = !useImage().runnerBlocker
  useEffect(() => (isReachable ? poll.follow(client) : undefined), [client, poll, isReachable])
  const { image = '', files = '' } = poll.revision.value ?? {}
  return side ? { image, files }[side] : `${image} ${files}`
}
