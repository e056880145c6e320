import * as z from 'zod/mini'
import { HeadPiece, QueuedCommand, Row, type Settled } from '../../protocol/topic-frames.ts'
import { RunnerPresence, type ToMember, TopicSummary } from '../../protocol/workspace-frames.ts'
import type { Clock } from '../../support/clock.ts'
import { CacheStore, LIST } from './cache-store.ts'
import type { Store } from './platform.ts'

export const CACHED_CHARS = 256 * 1024

const ListCopy = z.object({ topics: z.array(TopicSummary), runners: z.array(RunnerPresence) })
const TopicCopy = z.object({
  head: z.array(HeadPiece),
  rows: z.array(Row),
  queue: z.optional(z.array(QueuedCommand)),
})
export type TopicCopy = z.infer<typeof TopicCopy>

/**
 * What a device shows until the relay answers: the topic list, and the end of recent transcripts,
 * still sealed. It is only ever a preview, which the relay's welcome replaces whole.
 */
export class OfflineCache {
  readonly #store: CacheStore
  #topics = new Map<string, TopicSummary>()
  #runners = new Map<string, RunnerPresence>()

  constructor(store: Store, clock: Clock) {
    this.#store = new CacheStore(store, clock)
  }

  readList(): Promise<z.infer<typeof ListCopy> | undefined> {
    return this.#store.read(LIST, ListCopy)
  }

  readTopic(id: string): Promise<TopicCopy | undefined> {
    return this.#store.read(id, TopicCopy)
  }

  noteList(frame: ToMember): void {
    if (frame.type === 'welcome') {
      this.#topics = new Map(frame.topics.map((topic) => [topic.id, topic]))
      this.#runners = new Map(frame.runners.map((runner) => [runner.id, runner]))
      void this.#store.evict((name) => name !== LIST && !this.#topics.has(name))
    } else if (frame.type === 'topicDeleted') {
      this.#topics.delete(frame.id)
      void this.#store.evict((name) => name === frame.id)
    } else if (frame.type === 'topic') this.#topics.set(frame.summary.id, frame.summary)
    else if (frame.type === 'runner') this.#runners.set(frame.runner.id, frame.runner)
    else return
    this.#store.change(LIST, () => ({
      topics: [...this.#topics.values()],
      // Only the relay can say that a runner is there.
      runners: [...this.#runners.values()].map((runner) => ({ ...runner, online: false })),
    }))
  }

  record(topic: string): TopicCacheWriter {
    return new TopicCacheWriter((copy) => this.#store.change(topic, copy))
  }

  /** Saves now what would be saved in a few seconds. Call it when the page is hidden. */
  flush(): Promise<void> {
    return this.#store.flush()
  }

  clear(): Promise<void> {
    return this.#store.evict(() => true)
  }
}

/** Follows one topic's head, its queue and the end of its log. Streamed text never comes here. */
export class TopicCacheWriter {
  readonly #changed: () => void
  readonly #head = new Map<string, HeadPiece>()
  #rows: Row[] = []
  #queue: QueuedCommand[] = []
  #chars = 0

  constructor(changed: (copy: () => TopicCopy) => void) {
    this.#changed = () =>
      changed(() => ({ head: [...this.#head.values()], rows: [...this.#rows], queue: this.#queue }))
  }

  noteHead(pieces: readonly HeadPiece[], { whole = false } = {}): void {
    if (whole) this.#head.clear()
    for (const piece of pieces) this.#head.set(piece.key, piece)
    this.#changed()
  }

  noteQueue(order: readonly string[], changed: readonly QueuedCommand[]): void {
    const known = new Map([...this.#queue, ...changed].map((command) => [command.id, command]))
    this.#queue = order.flatMap((id) => known.get(id) ?? [])
    this.#changed()
  }

  noteSettled(settled: readonly Settled[]): void {
    this.#queue = this.#queue.filter(({ id }) => !settled.some((each) => each.id === id))
  }

  noteRow({ seq, body }: Row): void {
    if (this.#rows.at(-1)?.seq !== seq - 1) {
      this.#rows = []
      this.#chars = 0
    }
    this.#rows.push({ seq, body })
    this.#chars += body.length
    while (this.#chars > CACHED_CHARS) this.#chars -= this.#rows.shift()?.body.length ?? 0
    this.#changed()
  }
}
