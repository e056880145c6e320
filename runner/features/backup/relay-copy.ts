import * as z from 'zod/mini'
import type { Membership } from '../../../shared/client/device/membership.ts'
import { isProblem } from '../../../shared/protocol/problem.ts'
import {
  BATCH_TOPICS,
  BatchPages,
  BatchWritten,
  Inventory,
  inPages,
  type RunnerEntry,
  type Tombstone,
  TopicPage,
  type TopicRead,
  TopicState,
  TransferVerdict,
} from '../../../shared/protocol/transfer.ts'
import { overlap, readAhead, type StartedTopic, type WholeTopic } from './overlap.ts'

const RETRY_PAUSES_MS = [250, 1000, 3000]

/** What a copy may leave out, because its target has it. */
export type Known = Pick<TopicState, 'seq' | 'partCount'>

/** One relay's contents, as a source or a target of pages. Every call is safe to repeat. */
export class RelayCopy {
  readonly #membership: Membership
  #hasBatchRoutes: Promise<boolean> | undefined

  constructor(membership: Membership) {
    this.#membership = membership
  }

  inventory(): Promise<Inventory> {
    return this.#call('GET', '/inventory', Inventory)
  }

  state(id: string): Promise<TopicState> {
    return this.#call('POST', `/topics/${id}/read`, TopicState, { type: 'state' })
  }

  /**
   * These topics in order, in as few requests as their sizes allow. `knownOf` is asked about those
   * that are larger than a page.
   */
  topics(
    ids: readonly string[],
    knownOf?: (id: string) => Promise<Known>,
  ): AsyncGenerator<StartedTopic> {
    return overlap(this.#readInBatches(ids), async ({ id, small }) => {
      const whole = small ?? (await this.#readWhole([id]))[0]
      if (whole) return { id, pages: whole, isLarge: false }
      const [state, known] = await Promise.all([this.state(id), knownOf?.(id)])
      return readAhead(id, this.pages(id, state, known))
    })
  }

  /** The topic's pages as of `state`, even if the topic changes meanwhile. */
  async *pages(id: string, state: TopicState, known?: Known): AsyncGenerator<TopicPage> {
    const { seq, offloaded, partCount, head, queue, standing } = state
    if (!standing) return
    // Overlap by one row, so that the target can check that both have the same history.
    const after = Math.max(offloaded ?? 0, Math.min(known?.seq ?? 0, seq) - 1)
    yield* this.#table(id, { type: 'log', after, until: seq, offloaded })
    if (partCount > 0 && (known?.seq !== seq || known.partCount !== partCount)) {
      yield* this.#table(id, { type: 'parts', blob: '', index: 0, offloaded })
    }
    yield* this.#table(id, { type: 'settled', after: '' })
    for (const commands of inPages(queue, ({ body }) => body.length)) {
      yield { type: 'queue', commands }
    }
    yield { type: 'head', seq, head, standing }
  }

  write(id: string, page: TopicPage): Promise<TransferVerdict> {
    return this.#call('POST', `/topics/${id}/write`, TransferVerdict, page)
  }

  /** The caller must write page by page each topic that gets no result. */
  async writeWhole(topics: readonly WholeTopic[]): Promise<BatchWritten> {
    if (!(await this.#takesBatches())) return []
    const body = { topics: topics.map(({ id, pages }) => ({ id, pages })) }
    return this.#call('POST', '/topics/write', BatchWritten, body)
  }

  /** Takes over another relay's runners and deletions. */
  async adopt({ runners, deleted }: Inventory): Promise<void> {
    const own = await this.inventory()
    const deletedHere = new Map(own.deleted.map(({ id, runner }) => [id, runner]))
    const post = (path: string, entry: RunnerEntry | Tombstone): Promise<unknown> =>
      this.#call('POST', path, z.unknown(), entry)
    for (const runner of runners) await post('/runners', runner)
    for (const tombstone of deleted) {
      if (deletedHere.get(tombstone.id) !== tombstone.runner) await post('/tombstones', tombstone)
    }
  }

  async *#readInBatches(
    ids: readonly string[],
  ): AsyncGenerator<{ id: string; small: TopicPage[] | null | undefined }> {
    const batches = Array.from({ length: Math.ceil(ids.length / BATCH_TOPICS) }, (_, index) =>
      ids.slice(index * BATCH_TOPICS, (index + 1) * BATCH_TOPICS),
    )
    const replies = overlap(batches, async (batch) => {
      const pages = await this.#readWhole(batch)
      return batch.map((id, index) => ({ id, small: pages[index] }))
    })
    for await (const reply of replies) yield* reply
  }

  async #readWhole(ids: readonly string[]): Promise<BatchPages> {
    if (!(await this.#takesBatches())) return []
    return this.#call('POST', '/topics/read', BatchPages, { ids })
  }

  /** A relay of 0.1.0 does not. */
  #takesBatches(): Promise<boolean> {
    this.#hasBatchRoutes ??= this.#call('POST', '/topics/read', BatchPages, { ids: [] }).then(
      () => true,
      (error: unknown) => {
        if (isProblem(error, 'notFound')) return false
        this.#hasBatchRoutes = undefined
        throw error
      },
    )
    return this.#hasBatchRoutes
  }

  async *#table(id: string, first: TopicRead): AsyncGenerator<TopicPage> {
    for (let read: TopicRead | undefined = first; read; ) {
      if (read.type === 'log' && read.after >= read.until) return
      const page = await this.#call('POST', `/topics/${id}/read`, TopicPage, read)
      read = readAfter(page, read)
      if (read) yield page
    }
  }

  async #call<T>(method: string, path: string, reply: z.ZodMiniType<T>, body?: object): Promise<T> {
    const { api, platform } = this.#membership
    for (const pause of RETRY_PAUSES_MS) {
      try {
        return await api.call(method, `/transfer${path}`, reply, body)
      } catch (error) {
        if (!isProblem(error, 'offline') && !isProblem(error, 'storage')) throw error
        await new Promise<void>((resolve) => platform.clock.after(pause, resolve))
      }
    }
    return api.call(method, `/transfer${path}`, reply, body)
  }
}

/** Undefined after an empty page, which ends its table. */
function readAfter(page: TopicPage, read: TopicRead): TopicRead | undefined {
  if (page.type === 'log' && read.type === 'log') {
    const last = page.rows.at(-1)
    return last && { ...read, after: last.seq }
  }
  if (page.type === 'parts' && read.type === 'parts') {
    const last = page.parts.at(-1)
    return last && { ...read, blob: last.blob, index: last.index }
  }
  const last = page.type === 'settled' ? page.settled.at(-1) : undefined
  return last && { type: 'settled', after: last.id }
}
