import type { TopicPage } from '../../../shared/protocol/transfer.ts'

/** Copying a small topic is mostly waiting for the relay. */
export const TOPICS_AT_ONCE = 8
/** More than a small topic has, and few enough to hold in memory for each topic under way. */
export const PAGES_AHEAD = 6

/**
 * Works on several items at once, and yields the results in order. No item is taken while one that
 * `blocks` is under way. However it ends, no work is left running.
 */
export async function* overlap<T, R>(
  items: Iterable<T> | AsyncIterable<T>,
  work: (item: T) => Promise<R>,
  blocks: (item: T) => boolean = () => false,
): AsyncGenerator<R> {
  const running: Promise<R>[] = []
  try {
    for await (const item of items) {
      const result = work(item)
      // A failure is thrown when its turn comes.
      result.catch(() => {})
      running.push(result)
      const limit = blocks(item) ? 1 : TOPICS_AT_ONCE
      while (running.length >= limit) yield* running.splice(0, 1)
    }
    yield* running
  } finally {
    await Promise.allSettled(running)
  }
}

export interface WholeTopic {
  readonly id: string
  readonly pages: readonly TopicPage[]
  readonly isLarge: false
}

/** A large topic has more pages to read from its source. */
export type StartedTopic =
  | WholeTopic
  | { readonly id: string; readonly pages: AsyncIterable<TopicPage>; readonly isLarge: true }

/** Reads a small topic whole, and the first pages of a large one. */
export async function readAhead(
  id: string,
  source: AsyncGenerator<TopicPage>,
): Promise<StartedTopic> {
  const first: TopicPage[] = []
  while (first.length < PAGES_AHEAD) {
    const next = await source.next()
    if (next.done) return { id, pages: first, isLarge: false }
    first.push(next.value)
  }
  async function* pages(): AsyncGenerator<TopicPage> {
    yield* first
    yield* source
  }
  return { id, pages: pages(), isLarge: true }
}
